#pragma once

// What a body can feel of its surroundings without moving.

#include "shared/collision/mover.h"

namespace statecraft {

/// How far past the body the probes for walls and ledges look, and how deep a drop is a ledge.
inline constexpr float kProbeAhead = 0.1F;
inline constexpr float kProbeDown = 0.5F;

/// Whether a wall is just ahead in `direction`, a unit vector. A slope or a step that can be walked
/// is none.
bool WallAhead(const Mover& mover, const MoverDefinition& definition, const Terrain& terrain,
               Vec2 direction, float ahead = kProbeAhead);
/// In a side view, whether the ground ends just ahead. `side` is 1 or -1.
bool LedgeAhead(const Mover& mover, const Terrain& terrain, float side, float ahead = kProbeAhead);
/// Either of those, for a body on the ground in a side view. Usually needs no query.
bool BlockedAhead(Mover& mover, const MoverDefinition& definition, const Terrain& terrain,
                  float side);

/// Whether a ladder is behind the middle of the body, or under its feet.
bool OnLadder(const Mover& mover, const Level& level);
bool OverLadder(const Mover& mover, const Level& level);

}  // namespace statecraft
