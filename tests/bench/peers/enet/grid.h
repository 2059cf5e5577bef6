// A uniform grid of entity ids, refilled every step.
#pragma once

#include <box2d/box2d.h>

#include <algorithm>
#include <utility>

#include "snapshot.h"

class Grid {
 public:
  Grid(int width, int height, size_t ids)
      : columns_(width / kCell + 1),
        rows_(height / kCell + 1),
        first_(columns_ * rows_, kEnd),
        next_(ids) {}

  void clear() { std::ranges::fill(first_, kEnd); }
  void insert(Id id, b2Vec2 at) {
    next_[id] = std::exchange(first_[row(at.y) * columns_ + column(at.x)], id);
  }

  // Visits everything in the cells that touch the rectangle; the caller makes the exact test.
  void near(b2Vec2 centre, b2Vec2 reach, auto visit) const {
    const int left = column(centre.x - reach.x), right = column(centre.x + reach.x);
    for (int y = row(centre.y - reach.y), bottom = row(centre.y + reach.y); y <= bottom; ++y)
      for (int x = left; x <= right; ++x)
        for (Id id = first_[y * columns_ + x]; id != kEnd; id = next_[id]) visit(id);
  }

 private:
  static constexpr int kCell = 10;  // metres
  static constexpr Id kEnd = 0xffff;

  int column(float x) const { return std::clamp(int(x) / kCell, 0, columns_ - 1); }
  int row(float y) const { return std::clamp(int(y) / kCell, 0, rows_ - 1); }

  int columns_, rows_;
  std::vector<Id> first_, next_;
};
