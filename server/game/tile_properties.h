#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/game/game.h"

namespace statecraft {

/// The names of the properties that a map's tiles have, and of their classes, with repeats.
std::vector<std::string> TilePropertyNames(const TileMap& source);

/// For Map::tile_values. A class, true and any text count as 1, unless the text is a number or
/// false.
std::vector<std::vector<std::pair<uint32_t, double>>> TileValuesOf(
    const TileMap& source, const std::vector<std::string>& names);

/// A property of the tile at a point, from the topmost layer whose tile there has it.
std::optional<double> TileValueAt(const Map& map, Vec2 point, uint32_t property);

}  // namespace statecraft
