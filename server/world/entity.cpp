#include "server/world/entity.h"

#include <numbers>

namespace statecraft {

bool Entity::CanJump() const {
  return body.grounded || (launched_step <= grounded_step && grounded_step != 0 &&
                           stage->step() - grounded_step <= kind->coyote_steps + 1);
}

void Entity::Launch(float speed) {
  statecraft::Launch(body, kind->mover, speed);
  // The step after, so that it is later than the last one on the ground.
  if (speed > 0) launched_step = stage->step() + 1;
}

void Entity::FaceFromAbove(Vec2 direction) {
  const Vec2 unit = Unit(direction, heading);
  if (unit == heading) return;
  heading = unit;
  constexpr float kEighth = std::numbers::pi_v<float> / 4;
  facing = (std::lround(std::atan2(unit.y, unit.x) / kEighth) + kFacings) % kFacings;
}

void Entity::TurnFromAbove(Vec2 direction) {
  const Vec2 wanted = Unit(direction, heading);
  const Vec2 most = *kind->turn;
  if (Dot(heading, wanted) >= most.x) return FaceFromAbove(wanted);
  FaceFromAbove(Rotate(heading, {most.x, Cross(heading, wanted) >= 0 ? most.y : -most.y}));
}

double Entity::Get(std::string_view parameter) const {
  const Parameter* found = behaviour->FindParameter(parameter);
  return found != nullptr ? values[found->slot] : 0;
}

void Entity::Set(std::string_view parameter, double value) {
  if (const Parameter* found = behaviour->FindParameter(parameter)) found->Set(*this, value);
}

}  // namespace statecraft
