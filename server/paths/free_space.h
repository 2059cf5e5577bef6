#pragma once

#include <span>
#include <vector>

#include "shared/collision/brush.h"

namespace statecraft {

/// A convex piece of the space that the centre of a body can be in. Its sides are upright.
struct Trapezoid {
  /// An upright side.
  struct Side {
    float x = 0;
    float low = 0;
    float high = 0;
  };

  Side left;
  Side right;

  /// `point` itself, if it is inside.
  Vec2 Nearest(Vec2 point) const;
};

/// Cuts up the part of `area` where a box that reaches `half` from its centre meets no brush. It is
/// exact, whatever their places and slants. The pieces are in the order of their left sides.
std::vector<Trapezoid> CutFreeSpace(const Box& area, std::span<const Brush* const> brushes,
                                    Vec2 half);

}  // namespace statecraft
