#pragma once

#include <string>

#include "server/game/game.h"

namespace statecraft {

/// What a client downloads to draw a map, beside the game's images: its wire::Scenery, compressed.
/// Throws std::runtime_error if it is too large to send.
std::string EncodeScenery(const Game& game, const Map& map);

}  // namespace statecraft
