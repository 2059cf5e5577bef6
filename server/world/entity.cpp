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
  hp = static_cast<int32_t>(std::clamp<double>(hp + TakeWhole(spare_hp, amount), 0, max_hp()));
  return hp - before;
}

int32_t Entity::WorkOutMaxHp() const {
  // Evaluating changes nothing.
  return ToMaxHp(kind->hp_formula->first(const_cast<Entity&>(*this)));
}

Value Entity::Read(const Parameter& parameter) const {
  if (!parameter.is_content()) return values[parameter.target];
  const bool written =
      parameter.content < contents.size() && !contents[parameter.content].is_scalar();
  return written ? contents[parameter.content] : parameter.initial;
}

void Entity::Write(const Parameter& parameter, const Value& value) {
  const Value held = parameter.Convert(value);
  values[parameter.slot] = values[parameter.target] = held.number();
  if (!parameter.is_content()) return;
  if (contents.size() <= parameter.content) contents.resize(parameter.content + 1);
  contents[parameter.content] = held;
}

void Entity::AddScore(double amount) {
  score = static_cast<int32_t>(
      std::clamp<double>(score + TakeWhole(spare_score, amount), -INT32_MAX, INT32_MAX));
}

double Entity::Get(std::string_view parameter) const {
  const Parameter* found = behaviour->FindParameter(parameter);
  return found != nullptr && !found->is_content() ? values[found->slot] : 0;
}

void Entity::Set(std::string_view parameter, double value) {
  const Parameter* found = behaviour->FindParameter(parameter);
  if (found != nullptr && !found->is_content()) found->Set(*this, value);
}

}  // namespace statecraft
