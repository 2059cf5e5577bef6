// The globals that a script has.
#pragma once

#include "server/lua/sandbox.h"

namespace statecraft {

/// Sets up all the globals.
void OpenLibrary(lua_State* lua, const Value& data);

/// Adds the parts of Lua's own libraries that are safe, each charged for what it is asked to do.
void OpenMeteredLibraries(lua_State* lua);

/// Adds `pairs`, `next` and `table.sort`, whose order in Lua itself varies from run to run.
void OpenOrderedFunctions(lua_State* lua);

}  // namespace statecraft
