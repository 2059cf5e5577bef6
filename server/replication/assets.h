#pragma once

#include <string>
#include <vector>

#include "server/world/game.h"

namespace statecraft {

/// What a client downloads to draw a game: the compressed wire::Scenery, and then each image.
/// Throws std::runtime_error if the scenery is too large to send.
std::vector<std::string> EncodeAssets(const Game& game);

}  // namespace statecraft
