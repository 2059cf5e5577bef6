// For writing functions that scripts call.
#pragma once

#include <lua.hpp>

#include <exception>
#include <string_view>

#include "server/lua/sandbox.h"

namespace statecraft {

/// `Function` as Lua can call it. It may throw a std::exception. Debian's Lua for C++ raises errors
/// as exceptions of its own, so they run destructors too.
template <auto Function>
int Callable(lua_State* lua) {
  try {
    return Function(lua);
  } catch (const std::exception& error) {
    lua_pushstring(lua, error.what());
  }
  return lua_error(lua);
}

inline void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

/// It lasts while the argument is on the stack.
inline std::string_view TextArgument(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

inline void PushHandle(lua_State* lua, uintptr_t handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed
  lua_pushlightuserdata(lua, reinterpret_cast<void*>(handle));
}

/// 0 unless it is one of the host's objects.
inline uintptr_t HandleAt(lua_State* lua, int index) {
  const auto handle = reinterpret_cast<uintptr_t>(lua_touserdata(lua, index));
  return (handle & 1) != 0 ? handle : 0;
}

/// Null unless it is a part of the game's data.
inline const Value* DataAt(lua_State* lua, int index) {
  return lua_islightuserdata(lua, index) && HandleAt(lua, index) == 0
             ? static_cast<const Value*>(lua_touserdata(lua, index))
             : nullptr;
}

}  // namespace statecraft
