#include "shared/machine_compiler/registry.h"

#include <stdexcept>

#include "shared/base/text.h"

namespace statecraft {
namespace {

template <typename Entry>
Entry& AddNew(std::vector<Entry>& entries, Entry entry, bool replaces = false) {
  entry.name = Fold(entry.name);
  const auto old = std::ranges::find(entries, entry.name, &Entry::name);
  if (old == entries.end()) return entries.emplace_back(std::move(entry));
  if (!replaces) throw std::invalid_argument("'" + entry.name + "' is registered twice");
  return *old = std::move(entry);
}

}  // namespace

void Vocabulary::SetLocalities(Locality locality) {
  for (SenseEntry& entry : senses_) {
    if (entry.locality == Locality::kServer) entry.locality = locality;
  }
}

void Vocabulary::MarkLocal(std::string_view action) {
  std::ranges::find(actions_, action, &ActionEntry::name)->local = true;
}

void Vocabulary::AllowReplacing() {
  for (const ActionEntry& entry : actions_) replaceable_actions_.insert(entry.name);
  for (const SenseEntry& entry : senses_) replaceable_senses_.insert(entry.name);
}

void Vocabulary::Add(ActionEntry entry) {
  const bool replaces = replaceable_actions_.erase(Fold(entry.name)) != 0;
  AddNew(actions_, std::move(entry), replaces);
}

SenseEntry& Vocabulary::Add(SenseEntry entry) {
  const bool replaces = replaceable_senses_.erase(Fold(entry.name)) != 0;
  return AddNew(senses_, std::move(entry), replaces);
}

void Vocabulary::Add(StateEntry entry) { AddNew(states_, std::move(entry)); }

void Vocabulary::Include(const Vocabulary& other) {
  for (const ActionEntry& entry : other.actions_) Add(entry);
  for (const SenseEntry& entry : other.senses_) Add(entry);
  for (const StateEntry& entry : other.states_) Add(entry);
}

}  // namespace statecraft
