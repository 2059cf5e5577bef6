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
  // The tangent of a sixteenth of a turn, which is half way from one facing to the next.
  constexpr float kSlant = std::numbers::sqrt2_v<float> - 1;
  const int across = std::abs(unit.x) > kSlant * std::abs(unit.y) ? (unit.x > 0 ? 2 : 0) : 1;
  const int up = std::abs(unit.y) > kSlant * std::abs(unit.x) ? (unit.y > 0 ? 2 : 0) : 1;
  constexpr std::array<uint8_t, 9> kByThirds = {5, 6, 7, 4, 0, 0, 3, 2, 1};
  facing = kByThirds[3 * up + across];
}

void Character::TurnFromAbove(Vec2 direction) {
  const Vec2 wanted = Unit(direction, heading);
  const Vec2 most = *definition->turn;
  if (Dot(heading, wanted) >= most.x) return FaceFromAbove(wanted);
  FaceFromAbove(Rotate(heading, {most.x, Cross(heading, wanted) >= 0 ? most.y : -most.y}));
}

}  // namespace statecraft
