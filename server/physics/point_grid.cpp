#include "server/physics/point_grid.h"

#include <numeric>
#include <ranges>

namespace statecraft {

void PointGrid::Build(float smallest_cell, float cells_per_point) {
  Box bounds = loose_.empty() ? Box{} : Box{loose_[0].at, loose_[0].at};
  for (const Point& point : loose_) bounds = bounds.Including(point.at);
  // That many cells, also when the points all lie along a line.
  const Vec2 size = bounds.Size();
  const auto count = static_cast<float>(loose_.size() + 1) * cells_per_point;
  cells_per_metre_ =
      1 / std::max({smallest_cell, std::sqrt(size.x * size.y / count), (size.x + size.y) / count});
  origin_ = bounds.low;
  last_ = {std::floor(size.x * cells_per_metre_), std::floor(size.y * cells_per_metre_)};
  columns_ = static_cast<uint32_t>(last_.x) + 1;

  starts_.assign(columns_ * (static_cast<size_t>(last_.y) + 1) + 1, 0);
  for (Point& point : loose_) {
    point.cell = Row(point.at.y) * columns_ + Column(point.at.x);
    ++starts_[point.cell];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  xs_.resize(loose_.size() + kLanes);
  ys_.resize(loose_.size() + kLanes);
  ids_.resize(loose_.size());
  for (const Point& point : std::views::reverse(loose_)) {
    const int32_t index = --starts_[point.cell];
    xs_[index] = point.at.x;
    ys_[index] = point.at.y;
    ids_[index] = point.id;
  }
}

}  // namespace statecraft
