#pragma once

// A Tiled map of either syntax, with its groups flattened and its tilesets and templates applied.
// Lengths are in metres, one to a tile, and positions count from the bottom left corner, y up.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/cell.h"
#include "shared/base/geometry.h"
#include "shared/data/node.h"

namespace statecraft {

/// A rectangle of an image, in pixels from its top left corner.
struct PixelRect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// What selectors can know an object, a layer or a tile by.
struct Labels {
  std::string name;
  /// Tiled calls it `type` or `class`, by version.
  std::string type;
  /// A table.
  Node properties;
  Place place;
};

struct MapObject : Labels {
  enum class Shape : uint8_t { kPoint, kArea, kLine };

  int id = 0;
  Shape shape = Shape::kPoint;
  /// After rotation. A rectangle or a tile starts at its own bottom left and goes anticlockwise.
  std::vector<Vec2> outline;
  Box bounds;
  /// Of a tile object.
  uint32_t cell = 0;
  bool visible = true;
};

/// A tile that the map uses.
struct Tile : Labels {
  struct Frame {
    uint32_t cell = 0;
    int ms = 0;
  };

  std::filesystem::path image;
  PixelRect source;
  Vec2 size;
  /// From a cell's bottom left corner to its own.
  Vec2 offset;
  /// The point of it that a tile object's position names, as shares of its size.
  Vec2 anchor;
  /// Its collision shapes, from its bottom left corner.
  std::vector<MapObject> shapes;
  std::vector<Frame> animation;
};

struct MapLayer : Labels {
  enum class Type : uint8_t { kTiles, kObjects, kImage };

  Type holds = Type::kTiles;
  /// With its groups: "Background/Sky".
  std::string path;
  bool visible = true;
  float opacity = 1;
  /// Of its cells. Its objects have it added already.
  Vec2 offset;
  /// By row from the top.
  std::vector<uint32_t> cells;
  /// An image layer has one, which stands for the image.
  std::vector<MapObject> objects;
};

struct TileMap {
  Place place;
  /// In tiles. For an infinite map, this covers what has been drawn.
  int width = 0;
  int height = 0;
  /// As the file's header has them.
  int stated_width = 0;
  int stated_height = 0;
  Vec2 tile_pixels;
  /// 0xRRGGBB.
  std::optional<uint32_t> background;
  std::vector<Tile> tiles;
  /// The tilesets and templates that it refers to.
  std::vector<std::filesystem::path> files;
  /// In file order.
  std::vector<MapLayer> layers;

  const Tile& TileOf(uint32_t cell) const { return tiles[Cell::IndexOf(cell)]; }
  /// The bottom left corner of the cell with this index in a layer.
  Vec2 CornerOf(const MapLayer& layer, size_t index) const {
    const size_t row = index / width;
    return layer.offset +
           Vec2{static_cast<float>(index % width), static_cast<float>(height - 1 - row)};
  }
};

/// A point of a tile, given as shares of its size from the bottom left, after a cell's flips.
inline Vec2 Flipped(Vec2 share, uint32_t cell) {
  if ((cell & Cell::kFlipDiagonal) != 0) share = {1 - share.y, 1 - share.x};
  if ((cell & Cell::kFlipAcross) != 0) share.x = 1 - share.x;
  if ((cell & Cell::kFlipUpDown) != 0) share.y = 1 - share.y;
  return share;
}

/// `named_at` is where the file was asked for.
std::optional<TileMap> ReadTileMap(const std::filesystem::path& path, Place named_at,
                                   Problems& problems);
/// The same, for a file that has been parsed.
std::optional<TileMap> ReadTileMap(const Node& root, Problems& problems);

}  // namespace statecraft
