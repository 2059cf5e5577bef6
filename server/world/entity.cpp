#include "server/world/entity.h"

#include <numbers>

namespace statecraft {
namespace {

double TakeWhole(double& spare, double amount) {
  spare += amount;
  // The slack makes ten tenths a whole.
  const double whole = std::trunc(spare + std::copysign(1e-9, spare));
  spare -= whole;
  return whole;
}

}  // namespace

bool Entity::CanJump() const {
  return body.grounded || (launched_step <= grounded_step && grounded_step != 0 &&
                           stage->step() - grounded_step <= kind->coyote_steps + 1);
}

int32_t Entity::AddHp(double amount) {
  const int32_t before = hp;
  hp = static_cast<int32_t>(std::clamp<double>(hp + TakeWhole(spare_hp, amount), 0, kind->max_hp));
  return hp - before;
}

void Entity::AddScore(double amount) {
  score = static_cast<int32_t>(
      std::clamp<double>(score + TakeWhole(spare_score, amount), -INT32_MAX, INT32_MAX));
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
