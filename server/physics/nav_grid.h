#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "shared/collision/level.h"

namespace statecraft {

/// Where the centre of a body of one size can go, as nodes every half metre. Read-only once built.
class NavGrid {
 public:
  using NodeId = uint32_t;
  static constexpr float kSpacing = 0.5F;
  static constexpr std::array<std::array<int, 2>, 8> kWays = {
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

  /// Covers the map from (0, 0) to `extent`. The level must outlive it.
  NavGrid(const Level& level, Vec2 extent, Vec2 body_size, float z);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  NodeId NodeAt(int column, int row) const { return row * columns_ + column; }
  /// The column and row nearest to a point.
  std::array<int, 2> CellOf(Vec2 centre) const;
  Vec2 CentreOf(NodeId node) const;

  /// Bit i is set if the body can move along kWays[i].
  uint8_t WaysFrom(NodeId node) const { return ways_[node]; }
  NodeId Neighbour(NodeId node, size_t way) const {
    return node + kWays[way][1] * columns_ + kWays[way][0];
  }
  /// Nodes are joined by some path exactly when their regions are equal. 0 is inside a solid.
  uint32_t RegionOf(NodeId node) const { return regions_[node]; }

  /// The nearest node that a body at `centre` can go straight to.
  std::optional<NodeId> Entry(Vec2 centre) const;
  bool CanGoStraight(Vec2 from, Vec2 to) const {
    return !level_.Sweep(BodyAt(from), to - from, z_);
  }
  /// How near to `to` the body gets from `from`, sliding once along a wall.
  Vec2 Nearest(Vec2 from, Vec2 to) const;

 private:
  Box BodyAt(Vec2 centre) const { return Box::Around(centre, half_); }
  void Mark(const Brush& brush, std::vector<bool>& free, std::vector<uint8_t>& cut) const;
  void FindRegions(const std::vector<bool>& free);

  const Level& level_;
  Vec2 half_;
  float z_;
  int columns_;
  int rows_;
  std::vector<uint8_t> ways_;
  std::vector<uint32_t> regions_;
};

}  // namespace statecraft
