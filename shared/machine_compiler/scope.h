#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/machine/behaviour.h"
#include "shared/machine_compiler/group_query.h"

namespace statecraft {

class Vocabulary;

/// Lists of names by their sort, such as "button" or "kind".
using NameLists = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What the part of a file that is being compiled can refer to.
struct Scope {
  const Vocabulary& vocabulary;
  Behaviour& behaviour;
  SharedNames& shared_names;
  NameLists names;
  /// The senses that the kind uses, and what its actions have said that they need from the world.
  std::set<std::string> needs;

  /// The layer being compiled, and the slot that `time` counts from.
  uint16_t layer = 0;
  Slot entered = 0;
  /// Tells each use of `random` from the others.
  int draws = 0;

  const std::vector<std::string>& Names(std::string_view sort) { return names[std::string(sort)]; }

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
