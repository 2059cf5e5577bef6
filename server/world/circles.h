#pragma once

#include "server/world/neighbours.h"

namespace statecraft {

/// Finds who is inside each of an entity's circles, and its target.
void SenseCircles(Entity& self, Neighbours& neighbours);

/// A circle's radius at present, with its margin if somebody is inside.
float RadiusOf(Entity& self, size_t circle);

}  // namespace statecraft
