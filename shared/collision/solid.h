#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "shared/base/geometry.h"

namespace statecraft {

/// The height of a wall that nothing can get over.
inline constexpr float kFullHeight = std::numeric_limits<float>::infinity();

/// A convex piece of the map.
struct Solid {
  enum class Type : uint8_t {
    kWall,
    /// Stops only a walker who comes down on its top.
    kOneWay,
    /// The same, and can be climbed.
    kLadder,
  };

  static constexpr size_t kMostCorners = 8;

  /// Anticlockwise. Two corners make a line with no thickness.
  std::vector<Vec2> outline;
  /// Seen from above, a body that is at least this high passes over.
  float height = kFullHeight;
  Type type = Type::kWall;

  static std::vector<Vec2> CornersOf(const Box& box) {
    return {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  }
  static Solid FromBox(const Box& box) { return {CornersOf(box)}; }
};

/// Merges the non-zero cells of a layer, given by row from the top, into few boxes.
std::vector<Box> MergeCells(std::span<const uint8_t> cells, int width, int height);

using Outlines = std::vector<std::vector<Vec2>>;

/// Cuts any polygon into outlines fit for Solids. Repeated and collinear points are dropped, and
/// one with no area becomes lines. Nothing if its sides cross.
std::optional<Outlines> SplitPolygon(std::span<const Vec2> corners);

/// The stretches of an open line, as outlines fit for Solids.
Outlines SplitLine(std::span<const Vec2> points);

}  // namespace statecraft
