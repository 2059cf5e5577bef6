#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "shared/collision/brush.h"

namespace statecraft {

/// A map's fixed geometry. It is built once and is safe to query from any thread. In each query,
/// `z` is the body's height above the ground when seen from above, kAloft if it flies, and else 0.
class Level {
 public:
  /// Walls are added around `limits`.
  Level(const Box& limits, std::vector<Solid> solids);
  ~Level();

  const Box& limits() const { return limits_; }
  /// The last four are the walls around the limits.
  const std::vector<Solid>& solids() const { return solids_; }
  std::span<const Solid> inner_solids() const {
    return std::span(solids_).first(solids_.size() - 4);
  }

  std::optional<Contact> Sweep(const Box& box, Vec2 travel, float z) const;
  bool Overlaps(const Box& box, float z, Solid::Type type = Solid::Type::kWall) const;
  /// Adds the brushes that may overlap `area`, of every type, until `brushes` has `most`.
  void Collect(const Box& area, size_t most, std::vector<const Brush*>& brushes) const;

  /// Whether no full-height wall lies between two points.
  bool CanSee(Vec2 from, Vec2 to) const;
  /// The top of the highest solid under `box` that is not above `z`, or else 0.
  float FloorUnder(const Box& box, float z) const;
  /// Moves, within `reach`, among which `box` can go straight without meeting anything.
  std::optional<Box> ClearMoves(const Box& box, const Box& reach) const;

  /// Rounding can wear the skin away along a slant, so a body near one needs RestoreSkin.
  bool has_slants() const { return has_slants_; }
  /// The move that restores the skin where `box` has lost over half of it, or zero.
  Vec2 RestoreSkin(const Box& box, float z) const;

  /// The shortest move that takes `box` out of every wall, within a few metres.
  std::optional<Vec2> WayOut(const Box& box) const;

 private:
  struct Index;

  template <typename Visit>
  void Query(const Box& area, Visit visit) const;

  Box limits_;
  bool has_slants_ = false;
  std::vector<Solid> solids_;
  std::unique_ptr<Index> index_;
};

}  // namespace statecraft
