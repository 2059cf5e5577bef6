#pragma once

#include "server/lua/sandbox.h"

namespace statecraft {

/// Takes the arguments of `expect`: a condition; what was found and what is wanted; or those with a
/// comparison such as "<" between them. Throws ScriptError, saying both, unless it holds.
void CheckExpectation(lua_State* lua);

}  // namespace statecraft
