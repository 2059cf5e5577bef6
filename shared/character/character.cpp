#include "shared/character/character.h"

#include <cmath>
#include <numbers>

namespace statecraft {

bool Character::CanJump() const {
  return body.grounded || (launched_step <= grounded_step && grounded_step != 0 &&
                           step() - grounded_step <= definition->coyote_steps + 1);
}

void Character::Launch(float speed) {
  statecraft::Launch(body, definition->mover, speed);
  // The step after, so that it is later than the last one on the ground.
  if (speed > 0) launched_step = step() + 1;
  jumped = false;
}

void Character::FaceFromAbove(Vec2 direction) {
  const Vec2 unit = Unit(direction, heading);
  if (unit == heading) return;
  heading = unit;
  constexpr float kEighth = std::numbers::pi_v<float> / 4;
  facing = (std::lround(std::atan2(unit.y, unit.x) / kEighth) + kFacings) % kFacings;
}

void Character::TurnFromAbove(Vec2 direction) {
  const Vec2 wanted = Unit(direction, heading);
  const Vec2 most = *definition->turn;
  if (Dot(heading, wanted) >= most.x) return FaceFromAbove(wanted);
  FaceFromAbove(Rotate(heading, {most.x, Cross(heading, wanted) >= 0 ? most.y : -most.y}));
}

}  // namespace statecraft
