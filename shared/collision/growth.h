#pragma once

#include <optional>

#include "shared/collision/mover.h"

namespace statecraft {

/// Where the feet of a body go if it takes another shape, or nothing if there is no room. It grows
/// away from whatever is close, but never through it.
std::optional<Vec2> RoomToGrow(const Mover& mover, const Box& shape, const Terrain& terrain,
                               float z);

/// All that RoomToGrow can look at.
inline Box ReachOfGrowth(const Mover& mover, const Box& shape) {
  return mover.Bounds().Grown(shape.Size() * 2);
}

}  // namespace statecraft
