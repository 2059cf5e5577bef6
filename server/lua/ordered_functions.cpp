#include <algorithm>
#include <bit>
#include <list>
#include <vector>

#include "server/lua/functions.h"
#include "server/lua/library.h"
#include "server/lua/values.h"

namespace statecraft {

namespace {

// Numbers come first, then text, booleans, and entities from the oldest.
struct KeyOrder {
  int rank = 0;
  long double number = 0;
  std::string_view text;

  auto operator<=>(const KeyOrder&) const = default;
};

KeyOrder OrderOfKey(lua_State* lua, int index) {
  if (lua_isinteger(lua, index) != 0)
    return {0, static_cast<long double>(lua_tointeger(lua, index))};
  if (lua_type(lua, index) == LUA_TNUMBER) return {0, lua_tonumber(lua, index)};
  if (lua_type(lua, index) == LUA_TSTRING) return {1, 0, TextArgument(lua, index)};
  if (lua_isboolean(lua, index)) return {2, static_cast<long double>(lua_toboolean(lua, index))};
  if (HandleAt(lua, index) != 0) return {3, static_cast<long double>(HandleAt(lua, index))};
  throw ScriptError("a table has no order if its keys are tables or functions");
}

int64_t WorkToCompare(const KeyOrder& key) { return 2 + std::ssize(key.text) / 64; }

// For scanning a table that was once large, and has been emptied.
constexpr int64_t kWorkPerScan = 50;

// The upvalues are the table or data, how many keys have been given, and a table's keys in order.
int NextPair(lua_State* lua) {
  const Value* data = DataAt(lua, lua_upvalueindex(1));
  for (lua_Integer given = lua_tointeger(lua, lua_upvalueindex(2));;) {
    lua_pushinteger(lua, ++given);
    lua_replace(lua, lua_upvalueindex(2));
    if (data != nullptr) {
      if (given > std::ssize(data->items())) return 0;
      if (data->keys().empty()) {
        lua_pushinteger(lua, given);
      } else {
        PushText(lua, data->keys()[given - 1]);
      }
      PushData(lua, data->items()[given - 1]);
      return 2;
    }
    if (lua_rawgeti(lua, lua_upvalueindex(3), given) == LUA_TNIL) return 0;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
}

void PushKeysInOrder(lua_State* lua, int table) {
  std::vector<std::pair<KeyOrder, lua_Integer>> keys;
  int64_t work = 0;
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    keys.emplace_back(OrderOfKey(lua, -2), std::ssize(keys) + 1);
    work += WorkToCompare(keys.back().first);
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, -3, std::ssize(keys));
  }
  Sandbox::Of(lua).Charge(kWorkPerScan + work * std::bit_width(keys.size()));
  std::ranges::sort(keys);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (lua_Integer position = 0; const auto& [key, index] : keys) {
    lua_rawgeti(lua, -2, index);
    lua_rawseti(lua, -2, ++position);
  }
  lua_remove(lua, -2);
}

int Pairs(lua_State* lua) {
  const bool is_data = DataAt(lua, 1) != nullptr;
  if (!is_data) luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_pushinteger(lua, 0);
  if (!is_data) PushKeysInOrder(lua, 1);
  lua_pushcclosure(lua, Callable<NextPair>, lua_gettop(lua));
  return 1;
}

int NextKey(lua_State* lua) {
  if (const Value* data = DataAt(lua, 1)) {
    PushValue(lua, *data);
    lua_replace(lua, 1);
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 3);
  const std::optional<KeyOrder> after =
      lua_isnil(lua, 2) ? std::nullopt : std::optional(OrderOfKey(lua, 2));
  std::optional<KeyOrder> least;
  int64_t work = kWorkPerScan;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const KeyOrder key = OrderOfKey(lua, -2);
    work += 2 * WorkToCompare(key);
    if ((after && key <= *after) || (least && key >= *least)) continue;
    least = key;
    lua_copy(lua, -2, 3);
  }
  Sandbox::Of(lua).Charge(work);
  if (!least) {
    lua_pushnil(lua);
    return 1;
  }
  lua_pushvalue(lua, 3);
  lua_rawget(lua, 1);
  return 2;
}

// It keeps equal items in order. A list's merge sort is safe even if the comparison contradicts
// itself.
int SortList(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const lua_Integer size = luaL_len(lua, 1);
  Sandbox::Of(lua).Charge(4 * std::min<lua_Integer>(size, INT32_MAX));
  std::list<lua_Integer> order;
  lua_newtable(lua);
  for (lua_Integer i = 1; i <= size; ++i) {
    lua_rawgeti(lua, 1, i);
    lua_rawseti(lua, 3, order.emplace_back(i));
  }
  const bool has_rule = !lua_isnil(lua, 2);
  order.sort([&](lua_Integer a, lua_Integer b) {
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    Sandbox::Of(lua).Charge(
        3 + static_cast<int64_t>(lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) / 64 : 0));
    if (has_rule) lua_call(lua, 2, 1);
    const bool before =
        (has_rule ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT)) != 0;
    lua_settop(lua, 3);
    return before;
  });
  for (lua_Integer position = 0; const lua_Integer index : order) {
    lua_rawgeti(lua, 3, index);
    lua_rawseti(lua, 1, ++position);
  }
  return 0;
}

}  // namespace

void OpenOrderedFunctions(lua_State* lua) {
  lua_register(lua, "pairs", Callable<Pairs>);
  lua_register(lua, "next", Callable<NextKey>);
  lua_getglobal(lua, "table");
  lua_pushcfunction(lua, Callable<SortList>);
  lua_setfield(lua, -2, "sort");
  lua_pop(lua, 1);
}

}  // namespace statecraft
