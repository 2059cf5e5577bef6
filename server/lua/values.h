// Values, to and from Lua. Each of these is for within Sandbox::Run, and is charged for.
#pragma once

#include "server/lua/sandbox.h"

namespace statecraft {

/// A whole number becomes an integer, so that it prints as 5 and not 5.0.
void PushNumber(lua_State* lua, double number);
/// A copy, which the script may change.
void PushValue(lua_State* lua, const Value& value);
/// The value itself, read-only. It must outlive the sandbox.
void PushData(lua_State* lua, const Value& value);

/// These throw ScriptError for whatever a parameter could not hold.
double NumberAt(lua_State* lua, int index);
Value ValueAt(lua_State* lua, int index);

/// As `tostring` gives it, with no address in it.
std::string TextAt(lua_State* lua, int index);

}  // namespace statecraft
