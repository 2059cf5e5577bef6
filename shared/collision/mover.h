#pragma once

#include <cstdint>

#include "shared/collision/level.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// No body goes faster than this along any axis, in m/s.
inline constexpr float kTopSpeed = 120;

inline float LimitSpeed(float speed) {
  return std::isnan(speed) ? 0 : std::clamp(speed, -kTopSpeed, kTopSpeed);
}
inline Vec2 LimitSpeed(Vec2 velocity) { return {LimitSpeed(velocity.x), LimitSpeed(velocity.y)}; }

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
    /// Passes through the map, and carries and pushes others.
    kPlatform,
    /// Loose bodies, which Box2D moves.
    kCrate,
    kBall,
  };

  Type type = Type::kWalking;
  bool top_down = false;
  /// In m/s² and m/s.
  float gravity = 0;
  float max_fall_speed = kTopSpeed;
  /// The highest step that a side-view walker takes in its stride.
  float step_height = 0;
  /// How far it is moved aside, to get past a corner that it runs into.
  float corner_ease = 0;

  /// Whether it slides along what it meets.
  bool collides() const { return type == Type::kWalking || type == Type::kFlying; }
  bool loose() const { return type == Type::kCrate || type == Type::kBall; }
};

/// A box that slides along the map. It is no solver body: it keeps exactly the velocity that it is
/// given until something is in the way.
struct Mover {
  /// The middle of the bottom edge in a side view, and the centre from above.
  Vec2 feet;
  Vec2 velocity;
  /// The third coordinate and its rate, as the wire has them: the height, seen from above. A loose
  /// body has none, and its third is its angle.
  float z = 0;
  float vz = 0;
  /// The body about its feet.
  Box shape;
  bool grounded = false;
  /// Whether gravity will act on the next step.
  bool falling = false;
  /// Whether the last step was cut short by anything but ground that it was walking on.
  bool bumped = false;
  /// For the next step it holds on to a ladder, and moves as if it flew.
  bool climbing = false;
  /// For the next step it is finding its own way, and slips round any corner within its own size.
  bool steered = false;
  /// It keeps its place, and its velocity for later.
  bool frozen = false;
  /// Its definition's, unless a state has changed them.
  float gravity = 0;
  float max_fall_speed = kTopSpeed;
  /// The rise for each metre to the right of the ground underfoot.
  float slope = 0;
  /// What to add to the velocity to get its real motion, while it rides or pushes something.
  Vec2 drift;

  /// Where the feet can go in a straight line with no query: nothing is in the way and, in a side
  /// view, the same flat ground stays underfoot. Most steps stay inside it.
  Box clear{{1, 1}, {0, 0}};
  /// The ends of that ground, and the last answer of a probe.
  float ground_left = 0;
  float ground_right = 0;
  float probed_x = std::numeric_limits<float>::quiet_NaN();
  bool probed_blocked = false;
  /// 1 or -1 if it has walked into a wall on that side, and not moved since.
  int8_t wall_side = 0;

  /// Of a loose body, in radians anticlockwise, and in those a second.
  float angle() const { return z; }
  float spin() const { return vz; }
  void SetRotation(float radians, float rate) {
    z = radians;
    vz = rate;
  }

  Box Bounds() const { return shape.Moved(feet); }
  Vec2 Centre() const { return feet + shape.Centre(); }
  /// Drops what it remembers of its surroundings, because they can change.
  void Forget() {
    clear = {{1, 1}, {0, 0}};
    probed_x = std::numeric_limits<float>::quiet_NaN();
    wall_side = 0;
  }
};

/// The map, and whatever else is solid near one body.
struct Terrain {
  // NOLINTNEXTLINE(google-explicit-constructor): a level alone is the usual terrain
  Terrain(const Level& map, std::span<const Brush> nearby = {}) : level(map), others(nearby) {}

  std::optional<Contact> Sweep(const Box& box, Vec2 travel, float z) const {
    std::optional<Contact> first = level.Sweep(box, travel, z);
    for (const Brush& brush : others) brush.Sweep(box, travel, z, first);
    return first;
  }

  const Level& level;
  std::span<const Brush> others;
};

/// What a body met in a step.
struct Touches {
  const Brush* ground = nullptr;
  const Brush* wall = nullptr;
};

/// The height to query with.
inline float AltitudeOf(const MoverDefinition& definition, float z) {
  return definition.type != MoverDefinition::Type::kWalking ? kAloft : z;
}

/// The body about its feet, for a size.
Box ShapeOf(Vec2 size, bool top_down);

/// Puts the body at rest at `feet`, or at the nearest place that is not inside the map.
void PlaceMover(Mover& mover, const MoverDefinition& definition, const Level& level, Vec2 feet);

/// In a side view, finds out again whether a walker that was on the ground still is.
void SettleMover(Mover& mover, const MoverDefinition& definition, const Terrain& terrain);

/// Gives it an upward speed, which takes it off the ground.
void Launch(Mover& mover, const MoverDefinition& definition, float speed);

/// Lets a body that stands on a one-way platform fall through. False if it stands on anything else.
bool DropThrough(Mover& mover, const Terrain& terrain);

/// Moves it by `travel`, or as far as it can go: along slopes, and up the steps that it could walk.
/// Its velocity stays as it is.
void Shove(Mover& mover, const MoverDefinition& definition, const Terrain& terrain, Vec2 travel);

/// One step, with no short cuts.
Touches SweepMover(Mover& mover, const MoverDefinition& definition, const Terrain& terrain);

/// One step of a body that has nothing but the map near it.
inline void StepMover(Mover& mover, const MoverDefinition& definition, const Level& level) {
  mover.bumped = false;
  if (mover.frozen) return;
  if (mover.grounded && mover.velocity.y == 0 && !mover.climbing) {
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

}  // namespace statecraft
