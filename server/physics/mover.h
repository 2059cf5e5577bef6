#pragma once

#include <cstdint>

#include "server/physics/level.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// No body goes faster than this along any axis, in m/s.
inline constexpr float kTopSpeed = 120;

/// What all bodies of a kind share.
struct MoverDefinition {
  enum class Type : uint8_t {
    /// Falls, and stands on the ground.
    kWalking,
    /// Stopped by walls, but does not fall.
    kFlying,
    /// Passes through everything.
    kGhost,
    /// Never moves.
    kFixed,
  };

  Type type = Type::kWalking;
  bool top_down = false;
  /// In m/s² and m/s.
  float gravity = 0;
  float max_fall_speed = kTopSpeed;
};

/// A box that slides along the map. It is no solver body: it keeps exactly the velocity that it is
/// given until something is in the way.
struct Mover {
  /// The middle of the bottom edge in a side view, and the centre from above.
  Vec2 feet;
  Vec2 velocity;
  /// Height and its rate, seen from above.
  float z = 0;
  float vz = 0;
  /// The body about its feet.
  Box shape;
  bool grounded = false;
  /// Whether gravity will act on the next step.
  bool falling = false;
  /// Whether the last step was cut short by anything but ground that it was walking on.
  bool bumped = false;
  /// The rise for each metre to the right of the ground underfoot.
  float slope = 0;

  /// Where the feet can go in a straight line with no query: nothing is in the way and, in a side
  /// view, the same flat ground stays underfoot. Most steps stay inside it.
  Box clear{{1, 1}, {0, 0}};
  /// The ends of that ground, and the last answer of a probe.
  float ground_left = 0;
  float ground_right = 0;
  float probed_x = NAN;
  bool probed_blocked = false;
  /// 1 or -1 if it has walked into a wall on that side, and not moved since.
  int8_t wall_side = 0;

  Box Bounds() const { return shape.Moved(feet); }
  Vec2 Centre() const { return feet + shape.Centre(); }
};

/// The height to query a Level with. From above, whatever flies is over the low obstacles.
inline float AltitudeOf(const MoverDefinition& definition, float z) {
  const bool aloft = definition.top_down && definition.type != MoverDefinition::Type::kWalking;
  return aloft ? std::numeric_limits<float>::max() : z;
}

/// The body about its feet, for a size.
Box ShapeOf(Vec2 size, bool top_down);

/// Puts the body at rest at `feet`, or at the nearest place that is not inside the map.
void PlaceMover(Mover& mover, const MoverDefinition& definition, const Level& level, Vec2 feet);

/// Gives it an upward speed, which takes it off the ground.
void Launch(Mover& mover, const MoverDefinition& definition, float speed);

void SweepMover(Mover& mover, const MoverDefinition& definition, const Level& level);

/// One step.
inline void StepMover(Mover& mover, const MoverDefinition& definition, const Level& level) {
  mover.bumped = false;
  if (mover.grounded && mover.velocity.y == 0) {
    if (mover.velocity.x == 0) return;
    const Vec2 next{mover.feet.x + mover.velocity.x * kStepSeconds, mover.feet.y};
    if (mover.clear.Contains(next) && std::abs(mover.velocity.x) <= kTopSpeed) {
      mover.feet = next;
      mover.wall_side = 0;
      return;
    }
    if (mover.velocity.x * static_cast<float>(mover.wall_side) > 0) {
      mover.velocity.x = 0;
      mover.bumped = true;
      return;
    }
  }
  SweepMover(mover, definition, level);
}

/// How far past the body the probes for walls and ledges look, and how deep a drop is a ledge.
inline constexpr float kProbeAhead = 0.1F;
inline constexpr float kProbeDown = 0.5F;

/// Whether a wall is just ahead in `direction`, a unit vector. A slope that can be walked is none.
bool WallAhead(const Mover& mover, const MoverDefinition& definition, const Level& level,
               Vec2 direction, float ahead = kProbeAhead);
/// In a side view, whether the ground ends just ahead. `side` is 1 or -1.
bool LedgeAhead(const Mover& mover, const Level& level, float side, float ahead = kProbeAhead);
/// Either of those, for a body on the ground in a side view. Usually needs no query.
bool BlockedAhead(Mover& mover, const MoverDefinition& definition, const Level& level, float side);

}  // namespace statecraft
