#pragma once

#include <string>
#include <vector>

#include "server/world/game.h"
#include "server/world/map_selectors.h"

namespace statecraft {

/// The names of a map's objects, each once, in the order of Map::places.
std::vector<std::string> PlaceNames(const TileMap& source);

/// Builds a map's geometry and spawns, for a game whose kinds are compiled.
Map CompileMap(std::shared_ptr<const TileMap> source, const MapRules& rules, const Game& game,
               Problems& problems);

}  // namespace statecraft
