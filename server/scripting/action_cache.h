#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/lua/sandbox.h"
#include "server/world/world.h"

namespace statecraft {

/// Throws ScriptError, with the cure, unless the world has prepared `kind` for `feature`.
void RequireFeature(const Kind& kind, Feature feature);

/// Runs the registry's actions for scripts. Each is compiled by the code that game files use, once
/// for each kind and set of keys. Numbers that may be expressions are read from the entity's
/// scratch slots, so other numbers need no new compilation.
class ActionCache {
 public:
  explicit ActionCache(World& world) : world_(world), scripts_(*world.game().scripts) {}

  /// `action` indexes the vocabulary's, and `keys` is a table. Throws ScriptError if they are
  /// wrong.
  Status Run(Sandbox& sandbox, Entity& self, size_t action, const Value& keys);

 private:
  struct Compiled {
    Vocabulary::Runner run;
    /// Which of the keys' numbers, counted in order, go in which slots.
    std::vector<std::pair<size_t, Slot>> lifted;
    bool has_memory = false;
  };
  using Cache = std::unordered_map<std::string, Compiled>;

  const Compiled& Find(Sandbox& sandbox, const Kind& kind, size_t action, const Value& keys);
  Compiled Compile(const Kind& kind, size_t action, const Value& keys);
  Behaviour& StandInFor(const Kind& kind);
  void MakeRoom();

  World& world_;
  const Scripts& scripts_;
  /// Of the call in progress: all about it but its numbers, and those.
  std::string shape_;
  std::vector<double> numbers_;
  /// By shape, which numbers are lifted.
  std::unordered_map<std::string, std::vector<std::pair<size_t, Slot>>> shapes_;
  /// By shape and the other numbers.
  Cache compiled_;
  /// Hits point into their actions for a few steps, so a full cache waits here, with its last step.
  std::vector<std::pair<uint32_t, Cache>> retired_;
  /// By kind: what compiling may add to, in place of the behaviour that all rooms share.
  std::map<uint16_t, Behaviour> stand_ins_;
  NameLists names_;
};

}  // namespace statecraft
