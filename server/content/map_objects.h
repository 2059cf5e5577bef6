#pragma once

#include <filesystem>

#include "server/content/tile_map.h"
#include "shared/data/field.h"

namespace statecraft {

inline constexpr Range kPixelRange{-1e7, 1e7};

/// Reads the name, type and properties of an object, a layer or a tile.
Labels ReadLabels(const Field& field);

/// The file that `field` names, relative to the file that it is written in.
std::filesystem::path PathIn(const Field& field);

/// Turns Tiled's pixels, y down, into metres, y up.
struct PixelSpace {
  Vec2 tile_pixels;
  /// Where pixel (0, 0) is.
  Vec2 origin;

  Vec2 ToMetres(Vec2 pixels) const {
    return origin + Vec2{pixels.x / tile_pixels.x, -pixels.y / tile_pixels.y};
  }
};

Vec2 ReadPixels(const Field& x, const Field& y);

/// Reads an object whose template is applied. `tile` is what its `gid` names, if it has one.
MapObject ReadMapObject(const Field& field, const Tile* tile, const PixelSpace& space);

}  // namespace statecraft
