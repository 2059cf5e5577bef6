#include "server/game/tile_properties.h"

#include <map>
#include <ranges>

#include "shared/base/text.h"

namespace statecraft {

namespace {

double ValueOf(const Node& property) {
  Problems unheard;
  const Field field(property, unheard);
  const double number = field.Number(NAN, {-kLargestValue, kLargestValue});
  if (!std::isnan(number)) return number;
  return field.Flag(true) ? 1 : 0;
}

}  // namespace

std::vector<std::string> TilePropertyNames(const TileMap& source) {
  std::vector<std::string> names;
  for (const Tile& tile : source.tiles) {
    if (!tile.type.empty()) names.push_back(tile.type);
    for (const Node& property : tile.properties.children) names.push_back(property.name);
  }
  return names;
}

std::vector<std::vector<std::pair<uint32_t, double>>> TileValuesOf(
    const TileMap& source, const std::vector<std::string>& names) {
  std::map<std::string, uint32_t> indices;
  for (const std::string& name : names) indices.emplace(Fold(name), indices.size());
  std::vector<std::vector<std::pair<uint32_t, double>>> all;
  for (const Tile& tile : source.tiles) {
    std::vector<std::pair<uint32_t, double>>& values = all.emplace_back();
    for (const Node& property : tile.properties.children)
      values.emplace_back(indices.at(Fold(property.name)), ValueOf(property));
    if (!tile.type.empty()) values.emplace_back(indices.at(Fold(tile.type)), 1);
  }
  return all;
}

std::optional<double> TileValueAt(const Map& map, Vec2 point, uint32_t property) {
  const TileMap& source = *map.source;
  for (const MapLayer& layer : std::views::reverse(source.layers)) {
    const Vec2 at = point - layer.offset;
    const bool inside = at.x >= 0 && at.y >= 0 && at.x < map.size.x && at.y < map.size.y;
    if (layer.cells.empty() || !inside) continue;
    const size_t row = source.height - 1 - static_cast<int>(at.y);
    const uint32_t cell = layer.cells[row * source.width + static_cast<int>(at.x)];
    if (cell == 0) continue;
    for (const auto& [index, value] : map.tile_values[Cell::IndexOf(cell)]) {
      if (index == property) return value;
    }
  }
  return std::nullopt;
}

}  // namespace statecraft
