#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "shared/base/geometry.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// A side-view walker's way through the air, from one place where it stands to another.
struct Leap {
  enum class Type : uint8_t { kJump, kWalkOff, kDropThrough };

  Type type = Type::kJump;
  /// It heads for `first_x` for `delay` steps, and then for `last_x`.
  uint32_t delay = 0;
  float first_x = 0;
  float last_x = 0;

  float VelocityAt(uint32_t steps, float x, float speed) const {
    return std::clamp(((steps < delay ? first_x : last_x) - x) * kStepsPerSecond, -speed, speed);
  }
};

/// The next part of one body's way to somewhere.
struct Path {
  struct Corner {
    Vec2 at;
    /// How much further the goal is from here.
    float beyond = 0;
  };

  /// What it was planned for.
  Vec2 goal;
  uint32_t planned_step = 0;
  uint32_t walls_version = 0;
  uint32_t used_step = 0;
  /// The step since which it has been waiting for a plan, or 0.
  uint32_t asked_step = 0;
  /// Whether that wait has had a look at whether the body is shut in, and if so where to go
  /// instead.
  bool looked_around = false;
  std::optional<Vec2> stand_in;
  /// Whether the corners go all the way: to the goal, or as near as can be reached.
  bool complete = false;
  /// The next one is last. They are for the centre of a body that roams, and for a walker's feet.
  std::vector<Corner> corners;

  /// Of a side-view walker: what it does at its corner, and when it began that, or 0.
  std::optional<Leap> leap;
  uint32_t leap_step = 0;
  bool left_ground = false;
  /// Whether it was planned from a wall, and not from a lift or a crate.
  bool on_walls = true;

  /// How far it had to go when it last moved.
  float remaining = 0;
};

}  // namespace statecraft
