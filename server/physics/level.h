#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "shared/base/geometry.h"

namespace statecraft {

/// A body is tested as this much smaller on each side, and stops this far from what it meets. So
/// it rests exactly on a floor, yet never catches on a seam, and fits a gap of its own width.
inline constexpr float kSkin = 0.004F;

/// The height of a wall that nothing can get over.
inline constexpr float kFullHeight = std::numeric_limits<float>::infinity();

/// A convex piece of the map.
struct Solid {
  /// 3 to 8 corners.
  std::vector<Vec2> outline;
  /// Seen from above, a body that is at least this high passes over.
  float height = kFullHeight;

  static Solid FromBox(const Box& box, float height = kFullHeight) {
    return {{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}, height};
  }
};

/// Merges the non-zero cells of a layer, given by row from the top, into few boxes.
std::vector<Box> MergeCells(std::span<const uint32_t> cells, int width, int height);

/// Where a moving box first meets the map.
struct Contact {
  /// The share of the travel that is free. It is slightly negative for a box that starts too close.
  float fraction = 0;
  Vec2 normal;
  /// The bounds of what it met, if that is a box.
  std::optional<Box> box;
};

/// A map's fixed geometry. It is built once and is safe to query from any thread. In each query,
/// `z` is the body's height above the ground when seen from above, and otherwise 0.
class Level {
 public:
  /// Walls are added around `limits`. Each outline must be convex, with no side under 1 cm.
  Level(const Box& limits, std::span<const Solid> solids);
  ~Level();

  const Box& limits() const { return limits_; }

  /// Ignores a solid that `box` starts inside, so that a buried body can get out.
  std::optional<Contact> Sweep(const Box& box, Vec2 travel, float z) const;
  bool Overlaps(const Box& box, float z) const;
  /// Whether no full-height solid lies between two points.
  bool CanSee(Vec2 from, Vec2 to) const;
  /// The top of the highest solid under `box` that is not above `z`, or else 0.
  float FloorUnder(const Box& box, float z) const;

  /// Moves, within `reach`, among which `box` can go straight without meeting anything.
  std::optional<Box> ClearMoves(const Box& box, const Box& reach) const;

  /// Rounding can wear the skin away along a slant, so a body near one needs RestoreSkin.
  bool has_slants() const { return has_slants_; }
  /// The move that restores the skin where `box` has lost over half of it, or zero.
  Vec2 RestoreSkin(const Box& box, float z) const;

  /// The shortest move that takes `box` out of every solid, within a few metres.
  std::optional<Vec2> WayOut(const Box& box) const;

 private:
  struct Brush;
  struct Index;

  template <typename Visit>
  void Query(const Box& area, Visit visit) const;

  Box limits_;
  bool has_slants_ = false;
  std::unique_ptr<Index> index_;
};

}  // namespace statecraft
