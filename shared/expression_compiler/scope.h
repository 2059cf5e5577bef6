#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/expression_compiler/feature.h"
#include "shared/expression_compiler/group_query.h"
#include "shared/expression_compiler/journal.h"
#include "shared/machine/behaviour.h"

namespace statecraft {

/// A name that expressions can read.
struct SenseEntry {
  std::string name;
  ValueType type = ValueType::kNumber;
  SenseFunction read = nullptr;
  /// The sort of name that it takes in brackets, such as "button"; empty if none.
  std::string takes;
  ConsumeFunction consume = nullptr;
  std::vector<Feature> needs;
  Locality locality = Locality::kServer;

  SenseEntry& Need(Feature feature) {
    needs.push_back(feature);
    return *this;
  }
};

/// Lists of names by their sort, such as "button" or "kind".
using NameLists = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What the part of a file that is being compiled can refer to.
struct Scope {
  std::span<const SenseEntry> senses;
  Behaviour& behaviour;
  SharedNames& shared_names;
  NameLists names;
  /// Of the senses and actions that the kind uses.
  std::set<Feature> needs;
  /// The layer being compiled, and the slot that `time` counts from.
  uint16_t layer = 0;
  Slot entered = 0;
  /// Whether that is an enter or exit hook.
  bool runs_once = false;
  /// Tells each use of `random` from the others.
  int draws = 0;

  const std::vector<std::string>& Names(std::string_view sort) { return names[std::string(sort)]; }

  /// The parameters of a kind, by its index.
  std::function<const Behaviour&(size_t kind)> behaviour_of;
  /// Set for an action that a script asks for. It may give a slot that will hold a number, so that
  /// the action need not be compiled again for another.
  std::function<std::optional<Slot>(const Node& number)> lift;
  bool for_script() const { return static_cast<bool>(lift); }

  /// Null unless the game asks for prediction.
  Journal* journal = nullptr;
  /// Notes what a part of the file was, which added the slots since `first_slot`.
  void NoteWork(const Field& part, size_t first_slot, bool local, bool moves) const {
    if (journal != nullptr)
      journal->work[&part.node()] = {first_slot, behaviour.initial_values.size(), local, moves};
  }

  /// Adds a number to each agent. `where` gets the error if there are too many.
  Slot NewSlot(const Field& where, double initial = 0);

  /// The state of `layer_index` with this name or path. A name that several have means the one
  /// nearest to `near`. Otherwise `error` says why not.
  std::optional<uint16_t> FindState(size_t layer_index, std::string_view name,
                                    std::optional<uint16_t> near, std::string& error) const;
  std::optional<uint16_t> ReadState(const Field& field, std::optional<uint16_t> near) const;

  /// For each layer, the states by folded name and by folded path.
  std::vector<std::multimap<std::string, uint16_t>> state_index;
};

}  // namespace statecraft
