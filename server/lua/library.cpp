#include "server/lua/library.h"

#include <algorithm>

#include "server/lua/functions.h"
#include "server/lua/script_files.h"
#include "server/lua/values.h"
#include "shared/base/format.h"

namespace statecraft {

namespace {

int IndexObject(lua_State* lua) {
  const Value* data = DataAt(lua, 1);
  if (data == nullptr) {
    Sandbox::Of(lua).host().Index(lua);
    return 1;
  }
  const Value* found = lua_type(lua, 2) == LUA_TSTRING ? data->Find(TextArgument(lua, 2)) : nullptr;
  if (data->type() == Value::Type::kList && lua_type(lua, 2) == LUA_TNUMBER) {
    const lua_Integer position = lua_tointeger(lua, 2);
    if (position >= 1 && position <= std::ssize(data->items()))
      found = &data->items()[position - 1];
  }
  if (found != nullptr) PushData(lua, *found);
  return found != nullptr ? 1 : 0;
}

int AssignToObject(lua_State* lua) {
  if (DataAt(lua, 1) != nullptr) throw ScriptError("a game's data is read-only");
  Sandbox::Of(lua).host().Assign(lua);
  return 0;
}

int LengthOfObject(lua_State* lua) {
  const Value* data = DataAt(lua, 1);
  if (data == nullptr) throw ScriptError("an entity is not a list");
  lua_pushinteger(lua, data->type() == Value::Type::kList ? std::ssize(data->items()) : 0);
  return 1;
}

int UnknownGlobal(lua_State* lua) {
  throw ScriptError(Format("there is no global '{}'", TextArgument(lua, 2)));
}

int TypeOf(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushstring(lua, HandleAt(lua, 1) != 0       ? "entity"
                      : DataAt(lua, 1) != nullptr ? "table"
                                                  : luaL_typename(lua, 1));
  return 1;
}

int ToString(lua_State* lua) {
  luaL_checkany(lua, 1);
  PushText(lua, TextAt(lua, 1));
  return 1;
}

int PrintValues(lua_State* lua) {
  constexpr size_t kLongestLine = 1000;
  std::string line;
  for (int i = 1; i <= lua_gettop(lua) && line.size() < kLongestLine; ++i) {
    Sandbox::Of(lua).Charge(100);
    line += (i > 1 ? " " : "") + TextAt(lua, i);
  }
  luaL_where(lua, 1);
  Sandbox::Of(lua).host().Print(lua_tostring(lua, -1) + line.substr(0, kLongestLine));
  return 0;
}

int RequireFile(lua_State* lua) {
  Sandbox& sandbox = Sandbox::Of(lua);
  if (!sandbox.loading())
    throw ScriptError("'require' belongs at the top of a file, outside functions");
  std::string file(TextArgument(lua, 1));
  if (file.ends_with(".lua")) file.resize(file.size() - 4);
  std::ranges::replace(file, '.', '/');
  sandbox.Charge(100);
  sandbox.PushModule(ScriptPath(file + ".lua"));
  return 1;
}

int DrawRandom(lua_State* lua) {
  const int count = lua_gettop(lua);
  Random& random = Sandbox::Of(lua).host().random();
  if (count == 0) {
    lua_pushnumber(lua, random.Fraction());
    return 1;
  }
  const lua_Integer least = count > 1 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer most = luaL_checkinteger(lua, std::min(count, 2));
  luaL_argcheck(lua, least <= most, 1, "interval is empty");
  const uint64_t span = static_cast<uint64_t>(most) - static_cast<uint64_t>(least);
  const uint64_t offset = span == UINT64_MAX ? random.Next() : random.Next() % (span + 1);
  const uint64_t drawn = static_cast<uint64_t>(least) + offset;
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

// For the value on top, which it pops.
void SetMetamethods(lua_State* lua, std::initializer_list<luaL_Reg> methods) {
  lua_createtable(lua, 0, static_cast<int>(methods.size()));
  for (const auto& [name, function] : methods) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
  }
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace

void OpenLibrary(lua_State* lua, const Value& data) {
  OpenMeteredLibraries(lua);
  OpenOrderedFunctions(lua);
  lua_register(lua, "type", Callable<TypeOf>);
  lua_register(lua, "tostring", Callable<ToString>);
  lua_register(lua, "print", Callable<PrintValues>);
  lua_register(lua, "require", Callable<RequireFile>);
  lua_getglobal(lua, "math");
  lua_pushcfunction(lua, Callable<DrawRandom>);
  lua_setfield(lua, -2, "random");
  PushData(lua, data);
  lua_setglobal(lua, "data");
  PushHandle(lua, Sandbox::kRoomHandle);
  lua_setglobal(lua, "room");

  // All light userdata share one metatable.
  PushHandle(lua, Sandbox::kRoomHandle);
  SetMetamethods(lua, {{"__index", Callable<IndexObject>},
                       {"__newindex", Callable<AssignToObject>},
                       {"__len", Callable<LengthOfObject>}});
  lua_pushglobaltable(lua);
  SetMetamethods(lua, {{"__index", Callable<UnknownGlobal>}});
}

}  // namespace statecraft
