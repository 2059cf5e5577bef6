#pragma once

#include <string>

#include "server/game/game.h"

namespace statecraft {

/// What a game's scripts and tests can use, as a file for the Lua language server. The game must
/// have been prepared for scripts.
std::string TypeDefinitions(const Game& game);

}  // namespace statecraft
