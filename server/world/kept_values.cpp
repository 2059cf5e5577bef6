#include "server/world/kept_values.h"

#include <algorithm>
#include <utility>

namespace statecraft {
namespace {

// The entry that holds a parameter's value: its own, or else that of its newest former name.
const NamedValues::value_type* SourceOf(const NamedValues& values, const Parameter& parameter) {
  if (const auto own = values.find(parameter.key); own != values.end()) return &*own;
  std::vector<std::string> names = parameter.former_keys;
  names.insert(names.begin(), parameter.key);
  for (size_t i = 0; i < names.size(); ++i) {
    if (const auto found = values.find(names[i]); found != values.end()) return &*found;
    const std::string prefix = names[i] + '<';
    for (auto note = values.lower_bound(prefix);
         note != values.end() && note->first.starts_with(prefix); ++note) {
      std::string former = note->first.substr(prefix.size());
      if (!std::ranges::contains(names, former)) names.push_back(std::move(former));
    }
  }
  return nullptr;
}

}  // namespace

void KeptValues::TakeFrom(const Entity& entity) {
  NoteChanges(entity);
  watched_.clear();
  score_ = entity.score;
  for (const Parameter& parameter : entity.behaviour->parameters) {
    if (!parameter.kept) continue;
    const Value value = entity.Read(parameter);
    Value& kept =
        (parameter.saved ? carried_ : kept_).try_emplace(parameter.key, value).first->second;
    // What has only been rounded to a new type stays as it was.
    if (parameter.Convert(kept) != value) kept = value;
  }
}

void KeptValues::GiveTo(Entity& entity) {
  entity.score = score_;
  watched_.clear();
  for (const Parameter& parameter : entity.behaviour->parameters) {
    if (!parameter.kept) continue;
    const auto* saved = parameter.saved ? SourceOf(saved_, parameter) : nullptr;
    const auto* source =
        saved != nullptr ? saved : SourceOf(parameter.saved ? carried_ : kept_, parameter);
    if (source != nullptr) entity.Write(parameter, source->second);
    if (!parameter.saved) continue;
    // With nothing saved, whatever the next visit would not start with counts as a change.
    watched_.push_back({&parameter, parameter.target,
                        saved != nullptr ? entity.values[parameter.target]
                                         : entity.behaviour->initial_values[parameter.slot]});
    if (saved != nullptr && saved->first != parameter.key)
      NoteRenaming(parameter, *entity.behaviour, *saved);
  }
}

void KeptValues::NoteRenaming(const Parameter& parameter, const Behaviour& behaviour,
                              const NamedValues::value_type& source) {
  const Parameter* namesake = behaviour.FindParameter(source.first);
  if (namesake != nullptr && namesake->saved) {
    // The old name is in use again, and the two must not follow each other.
    saved_[parameter.key] = source.second;
  } else {
    saved_[parameter.key + '<' + source.first] = 1;
  }
}

void KeptValues::NoteChanges(const Entity& character) {
  for (Watched& it : watched_) {
    if (character.values[it.slot] == it.value) continue;
    it.value = character.values[it.slot];
    saved_[it.parameter->key] = character.Read(*it.parameter);
  }
}

void KeptValues::Restore(const NamedValues& stored, Entity* character) {
  if (character != nullptr) TakeFrom(*character);
  saved_ = stored;
  // The first time, what the player has earned meanwhile stays unless the store knows better.
  if (std::exchange(restored_, true)) {
    carried_.clear();
    for (size_t i = 0; character != nullptr && i < character->behaviour->parameters.size(); ++i) {
      const Parameter& it = character->behaviour->parameters[i];
      if (it.saved) carried_[it.key] = it.initial;
    }
  }
  if (character != nullptr) GiveTo(*character);
}

void KeptValues::StartAnew() {
  kept_.clear();
  score_ = 0;
}

bool KeptValues::HasSaved(const Parameter& parameter) const {
  return parameter.saved && SourceOf(saved_, parameter) != nullptr;
}

NamedValues KeptValues::Unsaved(const Entity* character, const NamedValues& stored) const {
  NamedValues changes;
  const auto note = [&](const std::string& key, const Value& value) {
    if (const auto found = stored.find(key); found != stored.end() && found->second == value) {
      changes.erase(key);
    } else {
      changes[key] = value;
    }
  };
  for (const auto& [key, value] : saved_) note(key, value);
  for (const Watched& it : watched_) {
    if (character != nullptr && character->values[it.slot] != it.value)
      note(it.parameter->key, character->Read(*it.parameter));
  }
  return changes;
}

}  // namespace statecraft
