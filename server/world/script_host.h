#pragma once

#include <optional>
#include <string>

#include "server/game/commands.h"
#include "server/world/entity.h"

namespace statecraft {

/// How a room's systems and actions reach its scripts. Whatever a script does, these return.
class ScriptHost {
 public:
  virtual ~ScriptHost() = default;

  /// The damage that a hit does in the end, or nothing if it is blocked.
  virtual std::optional<double> OnHit(Entity& attacker, Entity& target, double damage) = 0;
  /// Why it is refused, or nothing.
  virtual std::string OnCommand(Entity& sender, const Command& command) = 0;
  /// An action is about to be done to another entity than its own.
  virtual void OnReached(Entity& other) = 0;
  /// `function` is among the names of the sort "function". A condition can change nothing.
  virtual Status RunAction(Entity& self, size_t function) = 0;
  virtual bool Holds(Entity& self, size_t function) = 0;
};

}  // namespace statecraft
