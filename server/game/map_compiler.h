#pragma once

#include <string>
#include <vector>

#include "server/game/game.h"
#include "server/game/map_selectors.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// The names of a map's objects, each once.
std::vector<std::string> PlaceNames(const TileMap& source);

/// The sort of those names, in the game's lists.
inline std::string ObjectsOf(const std::string& map) { return "object of " + map; }

/// Reads a map's name and, if it is there, the name of an object on that map. Reports what is
/// wrong.
std::optional<Entrance> ReadEntrance(const Field& map, const Field& place, const NameLists& names);

/// Builds a map's geometry and spawns, for a game whose kinds are compiled.
Map CompileMap(std::shared_ptr<const TileMap> source, const MapRules& rules, const Game& game,
               const NameLists& names, Problems& problems);

}  // namespace statecraft
