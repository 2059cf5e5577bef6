#include "server/world/entity.h"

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

int32_t Entity::AddHp(double amount) {
  const int32_t before = hp;
  hp = static_cast<int32_t>(std::clamp<double>(hp + TakeWhole(spare_hp, amount), 0, kind->max_hp));
  return hp - before;
}

void Entity::AddScore(double amount) {
  score = static_cast<int32_t>(
      std::clamp<double>(score + TakeWhole(spare_score, amount), -INT32_MAX, INT32_MAX));
}

double Entity::Get(std::string_view parameter) const {
  const Parameter* found = behaviour->FindParameter(parameter);
  return found != nullptr ? values[found->slot] : 0;
}

void Entity::Set(std::string_view parameter, double value) {
  if (const Parameter* found = behaviour->FindParameter(parameter)) found->Set(*this, value);
}

}  // namespace statecraft
