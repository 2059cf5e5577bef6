#pragma once

#include <string>
#include <vector>

#include "server/content/tile_map.h"
#include "server/world/game.h"

namespace statecraft {

/// The names of a map's objects, each once, in the order of Map::places.
std::vector<std::string> PlaceNames(const TileMap& source);

/// Builds a map's geometry and spawns, for a game whose kinds are compiled.
Map CompileMap(const TileMap& source, const Game& game, Problems& problems);

}  // namespace statecraft
