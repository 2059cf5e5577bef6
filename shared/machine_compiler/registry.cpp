#include "shared/machine_compiler/registry.h"

#include <stdexcept>

#include "shared/base/text.h"

namespace statecraft {
namespace {

template <typename Entry>
void AddNew(std::vector<Entry>& entries, Entry entry) {
  entry.name = Fold(entry.name);
  if (std::ranges::find(entries, entry.name, &Entry::name) != entries.end()) {
    throw std::invalid_argument("'" + entry.name + "' is registered twice");
  }
  entries.push_back(std::move(entry));
}

}  // namespace

void Vocabulary::Add(ActionEntry entry) { AddNew(actions_, std::move(entry)); }
SenseEntry& Vocabulary::Add(SenseEntry entry) {
  AddNew(senses_, std::move(entry));
  return senses_.back();
}
void Vocabulary::Add(StateEntry entry) { AddNew(states_, std::move(entry)); }

void Vocabulary::Include(const Vocabulary& other) {
  for (const ActionEntry& entry : other.actions_) Add(entry);
  for (const SenseEntry& entry : other.senses_) Add(entry);
  for (const StateEntry& entry : other.states_) Add(entry);
}

}  // namespace statecraft
