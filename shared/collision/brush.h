#pragma once

#include <array>
#include <optional>
#include <span>

#include "shared/collision/solid.h"

namespace statecraft {

/// A body is tested as this much smaller on each side, and stops this far from what it meets. So
/// it rests exactly on a floor, yet never catches on a seam, and fits a gap of its own width.
inline constexpr float kSkin = 0.004F;

/// The height of whatever flies: over low obstacles, and through one-way platforms.
inline constexpr float kAloft = std::numeric_limits<float>::max();

/// Ground is at most about 50° steep.
inline bool IsGround(Vec2 normal) { return normal.y >= 0.64F; }
/// The rise for each metre of the steepest ground.
inline constexpr float kSteepestSlope = 1.21F;

/// What to sweep along a line.
inline Box PointAt(Vec2 at) { return Box::Around(at, {2 * kSkin, 2 * kSkin}); }

struct Brush;

/// Where a moving box first meets something.
struct Contact {
  /// The share of the travel that is free. It is slightly negative for a box that starts too close.
  float fraction = 0;
  Vec2 normal;
  const Brush* brush = nullptr;
};

/// Calls `search(area)` for the areas that a moving box passes through, in order, up to the contact
/// that it has found. The one box round a long way would hold much that is nowhere near it.
template <typename Search>
void ForEachStretch(const Box& box, Vec2 travel, const std::optional<Contact>& first,
                    Search search) {
  constexpr float kStretch = 9;
  const float longest = std::max(std::abs(travel.x), std::abs(travel.y));
  if (!(longest > kStretch)) return search(box.Swept(travel));
  const int stretches = static_cast<int>(std::min(longest / kStretch + 1, 1000.0F));
  const float share = 1 / static_cast<float>(stretches);
  for (int done = 0; done < stretches; ++done) {
    const float from = share * static_cast<float>(done);
    if (first && first->fraction < from) return;
    search(box.Moved(travel * from).Swept(travel * share));
  }
}

/// A convex shape as the planes that can separate it from a box: its bounds, and its slanted sides.
struct Brush {
  /// For an outline as a Solid has.
  Brush(std::span<const Vec2> outline, Solid::Type solid_type, float solid_height = kFullHeight);

  explicit Brush(const Box& box, Solid::Type solid_type = Solid::Type::kWall)
      : bounds(box),
        height(solid_type == Solid::Type::kWall ? kFullHeight : kAloft),
        type(solid_type) {}

  bool is_box() const { return slant_count_ == 0; }
  bool Overlaps(const Box& box) const;
  /// Replaces `first` if the box, at the height `z`, meets this sooner. A box that starts inside
  /// meets nothing, so that a buried body can get out.
  void Sweep(const Box& box, Vec2 travel, float z, std::optional<Contact>& first) const;
  /// The shortest move that takes the box out, or zero if it has at least half its skin left.
  Vec2 WayOut(const Box& box) const;

  Box bounds;
  float height;
  Solid::Type type;

  struct Plane {
    Vec2 normal;
    /// A point on it. Distances are taken from here, which keeps them precise far from the origin.
    Vec2 point;

    /// The gap at which the whole box just touches the plane.
    float Skin() const;
    /// How far the nearest corner of the box, shrunk by the skin, is in front of the plane.
    float Gap(const Box& box) const;
  };

  std::span<const Plane> slants() const { return std::span(slants_).first(slant_count_); }

 private:
  template <typename Holds>
  bool AllPlanes(Holds holds) const;

  uint8_t slant_count_ = 0;
  std::array<Plane, Solid::kMostCorners> slants_;
};

}  // namespace statecraft
