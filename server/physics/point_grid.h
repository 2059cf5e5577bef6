#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/base/geometry.h"

namespace statecraft {

/// Finds the points in a box. It is cheap enough to build afresh on every step, and its size
/// follows the number of points, not the map.
class PointGrid {
 public:
  struct Point {
    Vec2 at;
    uint32_t id = 0;
  };

  void Clear() { loose_.clear(); }
  void Add(Vec2 at, uint32_t id) { loose_.push_back({at, id}); }
  /// Call after adding and before looking.
  void Build();

  /// Calls `visit(id, at)` for each point in `area`, in an order that depends only on what was
  /// added. Returns how many points it looked at.
  template <typename Visit>
  size_t ForEachIn(const Box& area, Visit visit) const {
    const uint32_t left = Column(area.low.x);
    const uint32_t right = Column(area.high.x);
    const uint32_t top = Row(area.high.y);
    size_t looked = 0;
    // Matches are gathered without branches, as whether a point is one is a toss-up.
    std::array<uint32_t, 64> matches;
    size_t count = 0;
    const auto flush = [&] {
      for (size_t i = 0; i < count; ++i) visit(sorted_[matches[i]].id, sorted_[matches[i]].at);
      count = 0;
    };
    for (uint32_t row = Row(area.low.y); row <= top; ++row) {
      const uint32_t end = starts_[row * columns_ + right + 1];
      uint32_t i = starts_[row * columns_ + left];
      looked += end - i;
      for (; i < end; ++i) {
        const Vec2 at = sorted_[i].at;
        matches[count] = i;
        count += static_cast<size_t>(area.low.x <= at.x) &
                 static_cast<size_t>(at.x <= area.high.x) &
                 static_cast<size_t>(area.low.y <= at.y) & static_cast<size_t>(at.y <= area.high.y);
        if (count == matches.size()) flush();
      }
    }
    flush();
    return looked;
  }

 private:
  uint32_t Column(float x) const { return Cell((x - origin_.x) * cells_per_metre_, last_.x); }
  uint32_t Row(float y) const { return Cell((y - origin_.y) * cells_per_metre_, last_.y); }
  static uint32_t Cell(float cells, float last) {
    return static_cast<int>(std::min(std::max(0.0F, cells), last));
  }

  Vec2 origin_;
  Vec2 last_;
  float cells_per_metre_ = 0;
  uint32_t columns_ = 1;
  /// Where each cell's points begin in `sorted_`, by row.
  std::vector<uint32_t> starts_{0, 0};
  std::vector<Point> sorted_;
  std::vector<Point> loose_;
};

}  // namespace statecraft
