#include "server/lua/values.h"

#include <algorithm>
#include <cmath>

#include "server/lua/functions.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

namespace {

constexpr int64_t kWorkPerValue = 8;

class ValueReader {
 public:
  explicit ValueReader(lua_State* lua) : lua_(lua) {}

  Value Read(int index, size_t depth) {
    Count(Value::kBytesEach, depth);
    switch (lua_type(lua_, index)) {
      case LUA_TBOOLEAN:
        return Value::Flag(lua_toboolean(lua_, index) != 0);
      case LUA_TNUMBER:
        return NumberAt(lua_, index);
      case LUA_TSTRING:
        return Value::Text(Text(index, IsPlainLines));
      case LUA_TTABLE:
        return ReadTable(lua_absindex(lua_, index), depth);
      default:
        break;
    }
    if (const Value* data = DataAt(lua_, index)) {
      Count(data->bytes(), depth + data->depth());
      return *data;
    }
    throw ScriptError(
        Format("only numbers, booleans, text and tables can be kept or sent, not {}",
               HandleAt(lua_, index) != 0 ? "an entity" : luaL_typename(lua_, index)));
  }

 private:
  void Count(size_t bytes, size_t depth) {
    Sandbox::Of(lua_).Charge(kWorkPerValue + static_cast<int64_t>(bytes / 8));
    bytes_ += bytes;
    if (bytes_ > Value::kMostBytes || depth > Value::kDeepest)
      throw ScriptError(Format("a table that is kept or sent is at most {} KiB, nested {} deep",
                               Value::kMostBytes >> 10, Value::kDeepest));
  }

  std::string Text(int index, bool (*is_plain)(std::string_view)) {
    const std::string_view text = TextArgument(lua_, index);
    Count(text.size(), 0);
    if (text.size() > Value::kLongestText || !is_plain(text))
      throw ScriptError(
          Format("text that is kept or sent is at most {} bytes of UTF-8, with no "
                 "control characters",
                 Value::kLongestText));
    return std::string(text);
  }

  // Lua's own order varies from run to run, so it must not decide which fault is found first.
  Value ReadTable(int table, size_t depth) {
    luaL_checkstack(lua_, 4, nullptr);
    std::vector<Value::Member> members;
    lua_Integer keys = 0;
    lua_Integer last = 0;
    lua_Integer positions = 0;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1), ++keys) {
      if (lua_type(lua_, -2) == LUA_TSTRING) members.emplace_back(Text(-2, IsPlainText), 0);
      if (lua_isinteger(lua_, -2) == 0 || lua_tointeger(lua_, -2) < 1) continue;
      ++positions;
      last = std::max(last, lua_tointeger(lua_, -2));
    }
    Sandbox::Of(lua_).Charge(keys);
    if (std::ssize(members) != keys && (positions != keys || last != keys))
      throw ScriptError(
          "the keys of a table that is kept or sent must all be text, or else run from 1 with no "
          "gap");
    std::ranges::sort(members, {}, &Value::Member::first);
    for (auto& [key, value] : members) {
      lua_getfield(lua_, table, key.c_str());
      value = TakeTop(depth + 1);
    }
    if (positions == 0) return Value::Table(std::move(members));
    std::vector<Value> items;
    for (lua_Integer i = 1; i <= last; ++i) {
      lua_rawgeti(lua_, table, i);
      items.push_back(TakeTop(depth + 1));
    }
    return Value::List(std::move(items));
  }

  Value TakeTop(size_t depth) {
    Value value = Read(-1, depth);
    lua_pop(lua_, 1);
    return value;
  }

  lua_State* lua_;
  size_t bytes_ = 0;
};

}  // namespace

void PushNumber(lua_State* lua, double number) {
  if (number == std::trunc(number) && std::abs(number) <= 0x1p53) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, number);
  }
}

void PushValue(lua_State* lua, const Value& value) {
  if (!value.has_items()) return PushData(lua, value);
  const auto size = static_cast<int>(value.items().size());
  const bool is_list = value.type() == Value::Type::kList;
  Sandbox::Of(lua).Charge(kWorkPerValue + 2 * int64_t{size});
  luaL_checkstack(lua, 3, nullptr);
  lua_createtable(lua, is_list ? size : 0, is_list ? 0 : size);
  for (int i = 0; i < size; ++i) {
    PushValue(lua, value.items()[i]);
    if (is_list) {
      lua_rawseti(lua, -2, i + 1);
    } else {
      lua_setfield(lua, -2, value.keys()[i].c_str());
    }
  }
}

void PushData(lua_State* lua, const Value& value) {
  switch (value.type()) {
    case Value::Type::kNumber:
      return PushNumber(lua, value.number());
    case Value::Type::kFlag:
      return lua_pushboolean(lua, value.number() != 0 ? 1 : 0);
    case Value::Type::kText:
      return PushText(lua, value.text());
    default:
      return PushHandle(lua, reinterpret_cast<uintptr_t>(&value));
  }
}

double NumberAt(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TNUMBER)
    throw ScriptError(Format("a number is needed here, not {}", luaL_typename(lua, index)));
  const double number = lua_tonumber(lua, index);
  if (std::isnan(number)) throw ScriptError("this is not a number; was 0 divided by 0?");
  // Adding zero turns -0 into 0.
  return std::clamp(number, -1e15, 1e15) + 0.0;
}

Value ValueAt(lua_State* lua, int index) { return ValueReader(lua).Read(index, 0); }

std::string TextAt(lua_State* lua, int index) {
  if (const uintptr_t handle = HandleAt(lua, index))
    return Sandbox::Of(lua).host().Describe(handle);
  if (lua_istable(lua, index) || lua_isuserdata(lua, index) != 0) return "table";
  if (lua_isfunction(lua, index)) return "function";
  // A quotient that is whole reads as a parameter's value does.
  if (lua_type(lua, index) == LUA_TNUMBER && lua_isinteger(lua, index) == 0) {
    PushNumber(lua, lua_tonumber(lua, index));
  } else {
    lua_pushvalue(lua, index);
  }
  std::string text = luaL_tolstring(lua, -1, nullptr);
  lua_pop(lua, 2);
  return text;
}

}  // namespace statecraft
