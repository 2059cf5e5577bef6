#include "server/world/kept_values.h"

namespace statecraft {
namespace {

// What a parameter starts as, if `values` has anything for it.
std::optional<double> Recall(const NamedValues& values, const Parameter& parameter) {
  auto found = values.find(parameter.key);
  if (found == values.end() && !parameter.former_key.empty())
    found = values.find(parameter.former_key);
  return found != values.end() ? std::optional(parameter.Coerce(found->second)) : std::nullopt;
}

}  // namespace

void KeptValues::TakeFrom(const Entity& entity) {
  score = entity.score;
  for (const Parameter& parameter : entity.behaviour->parameters) {
    NamedValues& values = parameter.saved ? saved : kept;
    // What has only been rounded to a new type stays as it was.
    const double value = entity.values[parameter.target];
    if (parameter.kept && Recall(values, parameter) != value) values[parameter.key] = value;
  }
}

void KeptValues::GiveTo(Entity& entity) const {
  entity.score = score;
  for (const Parameter& parameter : entity.behaviour->parameters) {
    const std::optional<double> value =
        parameter.kept ? Recall(parameter.saved ? saved : kept, parameter) : std::nullopt;
    if (value) entity.values[parameter.slot] = entity.values[parameter.target] = *value;
  }
}

NamedValues KeptValues::Unsaved(const Entity* character, const NamedValues& stored) const {
  NamedValues changes;
  for (const auto& [key, value] : saved) {
    const auto found = stored.find(key);
    if (found == stored.end() || found->second != value) changes[key] = value;
  }
  if (character == nullptr) return changes;
  for (const Parameter& parameter : character->behaviour->parameters) {
    if (!parameter.saved) continue;
    const double value = character->values[parameter.target];
    std::optional<double> known = Recall(stored, parameter);
    // What has come from another character may not be what the next visit would start with.
    if (!known && !saved.contains(parameter.key))
      known = character->behaviour->initial_values[parameter.slot];
    if (value == known) {
      changes.erase(parameter.key);
    } else {
      changes[parameter.key] = value;
    }
  }
  return changes;
}

}  // namespace statecraft
