#pragma once

#include "server/world/entity.h"

namespace statecraft {

/// What `target_distance` is when there is no target.
inline constexpr float kNoTargetDistance = 1e9;

/// Finds who is inside each of an entity's circles, and its target.
void SenseCircles(Entity& self);

/// A circle's radius at present, with its margin if somebody is inside.
float RadiusOf(Entity& self, size_t circle);

}  // namespace statecraft
