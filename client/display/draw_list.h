#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/display/colours.h"
#include "client/replica/scenery.h"

namespace statecraft {

/// All that one frame shows of the map, for any renderer. Places are in metres, y up.
struct DrawList {
  struct Sprite {
    enum class Form : uint8_t { kPicture, kRectangle, kEllipse };

    Form form = Form::kPicture;
    /// Of kPicture. It has an image.
    const Scenery::Picture* picture = nullptr;
    Vec2 centre;
    /// A negative side flips it.
    Vec2 size;
    /// About the centre and after any flip, in radians anticlockwise.
    float angle = 0;
    /// A picture's is white.
    Colour colour = kWhite;
  };
  struct Path {
    /// Into `points`.
    uint32_t first = 0;
    uint32_t count = 0;
    Colour colour = kWhite;
    /// In points; 0 to fill it, in which case it is convex.
    float width = 0;
    bool closed = false;
  };
  struct Label {
    /// The middle of its bottom edge.
    Vec2 at;
    std::string text;
    Colour colour = kWhite;
    bool large = false;
  };

  void Clear() {
    ground.clear();
    sprites.clear();
    lines.clear();
    labels.clear();
    points.clear();
  }
  void AddRectangle(const Box& box, Colour colour) {
    sprites.push_back({Sprite::Form::kRectangle, nullptr, box.Centre(), box.Size(), 0, colour});
  }
  /// Keeps the corners, for the path that it returns.
  Path PathOf(std::span<const Vec2> corners, Colour colour, float width, bool closed) {
    const Path path{static_cast<uint32_t>(points.size()), static_cast<uint32_t>(corners.size()),
                    colour, width, closed};
    points.insert(points.end(), corners.begin(), corners.end());
    return path;
  }
  std::span<const Vec2> PointsOf(const Path& path) const {
    return std::span(points).subspan(path.first, path.count);
  }

  /// These are drawn in this order, and each from first to last.
  Colour background = kInk;
  std::vector<Path> ground;
  std::vector<Sprite> sprites;
  std::vector<Path> lines;
  std::vector<Label> labels;

  std::vector<Vec2> points;
};

}  // namespace statecraft
