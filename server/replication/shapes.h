#pragma once

#include <span>
#include <vector>

#include "server/simulation/simulation.h"
#include "shared/protocol/shapes.h"

namespace statecraft {

/// The hit boxes, circles and probes of the entities in some slots, nearest to `eye` first.
std::vector<Shape> ShapesOf(Simulation& room, std::span<const uint32_t> slots, Vec2 eye);

}  // namespace statecraft
