#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "shared/base/geometry.h"
#include "shared/base/prefetch.h"

namespace statecraft {

/// Finds the points in a box. It is cheap enough to build afresh on every step, and its size
/// follows the number of points, not the map.
class PointGrid {
 public:
  void Clear() { loose_.clear(); }
  void Add(Vec2 at, uint32_t id) { loose_.push_back({at, id}); }
  /// Call after adding and before looking. It makes about so many cells for each point, if they
  /// are no smaller than `smallest_cell` metres.
  void Build(float smallest_cell = 4, float cells_per_point = 1);
  void Warm() const {
    PrefetchAll(loose_);
    PrefetchAll(starts_);
    PrefetchAll(xs_);
    PrefetchAll(ys_);
    PrefetchAll(ids_);
  }

  /// Calls `visit(id, at)` for each point in `area`, in an order that depends only on what was
  /// added. Returns how many points it looked at.
  template <typename Visit>
  size_t ForEachIn(const Box& area, Visit visit) const {
    return ForEachIn(area, visit, [] { return false; });
  }

  /// The same, but it stops soon after `enough()` has become true.
  template <typename Visit, typename Enough>
  size_t ForEachIn(const Box& area, Visit visit, Enough enough) const {
    const uint32_t left = Column(area.low.x);
    const uint32_t right = Column(area.high.x);
    const uint32_t top = Row(area.high.y);
    size_t looked = 0;
    // Matches are gathered four at a time and without branches, as whether a point is one is a
    // toss-up, and most rows have fewer than four.
    std::array<uint32_t, 64> matches;
    size_t count = 0;
    const auto flush = [&] {
      for (size_t i = 0; i < count; ++i)
        visit(ids_[matches[i]], Vec2{xs_[matches[i]], ys_[matches[i]]});
      count = 0;
    };
    for (uint32_t row = Row(area.low.y); row <= top; ++row) {
      const int32_t end = starts_[row * columns_ + right + 1];
      int32_t i = starts_[row * columns_ + left];
      looked += end - i;
      do {
        const Floats x = Load(xs_, i);
        const Floats y = Load(ys_, i);
        const Ints inside = (Ints{0, 1, 2, 3} < end - i) & (area.low.x <= x) & (x <= area.high.x) &
                            (area.low.y <= y) & (y <= area.high.y) & 1;
        for (int lane = 0; lane < kLanes; ++lane) {
          matches[count] = i++;
          count += inside[lane];
        }
        if (count + kLanes > matches.size()) {
          flush();
          if (enough()) return looked;
        }
      } while (i < end);
    }
    flush();
    return looked;
  }

 private:
  static constexpr int kLanes = 4;
  using Floats [[gnu::vector_size(kLanes * sizeof(float))]] = float;
  using Ints [[gnu::vector_size(kLanes * sizeof(int32_t))]] = int32_t;

  struct Point {
    Vec2 at;
    uint32_t id = 0;
    uint32_t cell = 0;
  };

  static Floats Load(const std::vector<float>& list, int32_t first) {
    Floats four;
    std::memcpy(&four, &list[first], sizeof four);
    return four;
  }
  uint32_t Column(float x) const { return Cell((x - origin_.x) * cells_per_metre_, last_.x); }
  uint32_t Row(float y) const { return Cell((y - origin_.y) * cells_per_metre_, last_.y); }
  static uint32_t Cell(float cells, float last) {
    return static_cast<int>(std::min(std::max(0.0F, cells), last));
  }

  Vec2 origin_;
  Vec2 last_;
  float cells_per_metre_ = 0;
  uint32_t columns_ = 1;
  /// Where each cell's points begin in the lists below, by row.
  std::vector<int32_t> starts_{0, 0};
  /// Each has kLanes to spare.
  std::vector<float> xs_ = std::vector<float>(kLanes);
  std::vector<float> ys_ = std::vector<float>(kLanes);
  std::vector<uint32_t> ids_;
  std::vector<Point> loose_;
};

}  // namespace statecraft
