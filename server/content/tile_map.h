#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/content/node.h"
#include "shared/base/geometry.h"

namespace statecraft {

struct TileLayer {
  std::string name;
  Place place;
  /// Tile ids by row from the top, 0 where empty.
  std::vector<uint32_t> cells;
  /// A table.
  Node properties;
};

struct MapObject {
  int id = 0;
  std::string name;
  std::string type;
  Place place;
  /// In metres from the map's bottom left corner. A point has no size.
  Box bounds;
  /// A table.
  Node properties;
};

/// A Tiled map, with its groups flattened. One tile is one metre.
struct TileMap {
  Place place;
  int width = 0;
  int height = 0;
  std::vector<TileLayer> tile_layers;
  std::vector<MapObject> objects;
};

std::optional<TileMap> ReadTileMap(const std::filesystem::path& path, Place named_at,
                                   Problems& problems);

}  // namespace statecraft
