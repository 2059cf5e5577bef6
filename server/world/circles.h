#pragma once

#include "server/world/neighbours.h"

namespace statecraft {

/// Finds who is inside each circle of each entity, and its target. It begins at the slot `first`.
/// Those whom the budget does not reach keep what they had, and the first of them is returned.
uint32_t SenseCircles(Population& population, Neighbours& neighbours, uint32_t first);

/// A circle's radius at present, with its margin if somebody is inside.
float RadiusOf(Entity& self, size_t circle);

}  // namespace statecraft
