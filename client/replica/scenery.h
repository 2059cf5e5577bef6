#pragma once

#include <string>
#include <vector>

#include "client/replica/catalog.h"
#include "shared/base/cell.h"

namespace statecraft {

/// A game's map and sprites, ready to draw. Every index in it is in range, and every number sane.
struct Scenery {
  /// A rectangle of an image.
  struct Picture {
    struct Frame {
      /// Into Scenery::tiles.
      uint32_t tile = 0;
      uint32_t ms = 0;
    };

    /// An index into the client's assets; 0 if there is nothing to draw.
    uint32_t image = 0;
    /// In pixels, from the image's top left corner.
    int32_t x = 0;
    int32_t y = 0;
    int32_t width = 0;
    int32_t height = 0;
    /// Where it goes: for a tile, from its cell's bottom left corner, and for a sprite from the
    /// feet.
    Box place;
    /// An animated tile shows these in turn.
    std::vector<Frame> animation;
  };
  /// A tile that is placed freely.
  struct Prop {
    uint32_t cell = 0;
    /// Its bottom left corner, and its two sides from there.
    Vec2 corner;
    Vec2 across;
    Vec2 up;
  };
  struct Layer {
    /// As Cell reads them, by row from the top; or none.
    std::vector<uint32_t> cells;
    Vec2 offset;
    std::vector<Prop> props;
    float opacity = 1;
    /// It goes in front of the entities.
    bool front = false;
  };
  struct Sprites {
    std::vector<Picture> frames;
    /// For each of the kind's clips, an index into `frames` for each of its frames. A clip with no
    /// art has none, and a kind with no art has no clips.
    std::vector<std::vector<uint32_t>> clips;
  };
  /// A convex shape of up to 8 corners, or a line, that the server takes as solid.
  struct Outline {
    enum class Type : uint8_t { kWall, kOneWay, kLadder, kLow };

    Type type = Type::kWall;
    std::vector<Vec2> corners;
  };

  /// 0xRRGGBB.
  uint32_t background = 0;
  /// The scale of the map's tiles.
  float pixels_per_metre = 1;
  std::vector<Picture> tiles;
  /// From the back.
  std::vector<Layer> layers;
  /// By kind.
  std::vector<Sprites> sprites;
  std::vector<Outline> solids;
};

/// Expands the first of a client's assets, and checks it and the images' headers against the
/// catalog. Throws std::runtime_error.
Scenery DecodeScenery(const Catalog& catalog, const std::vector<std::string>& assets);

}  // namespace statecraft
