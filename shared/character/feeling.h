#pragma once

#include "shared/character/character.h"

namespace statecraft {

/// What `ray(probe)` is when it meets nothing.
inline constexpr float kNoWallDistance = 1e9;

/// Where a probe is, about the character's feet: its box at the start, and the way that it goes.
struct PlacedProbe {
  Box box;
  Vec2 travel;
};
PlacedProbe PlaceProbe(const Character& self, const Probe& probe);

/// How far a probe gets before it meets a wall. It is 0 for one that begins inside.
float DistanceToWall(const Character& self, const Probe& probe);

}  // namespace statecraft
