#pragma once

#include <string>

#include "server/game/game.h"

namespace statecraft {

/// The wire::Rules for one of a game's maps. Empty if the game does not ask for prediction, or the
/// map has too many solids to send.
std::string EncodeRules(const Game& game, const Map& map);

}  // namespace statecraft
