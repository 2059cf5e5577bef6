#pragma once

#include <optional>
#include <string_view>

#include "shared/expression_compiler/scope.h"
#include "shared/machine/agent.h"

namespace statecraft {

/// The keys of one use of an action or a C++ state, read at load. A key that is never asked for is
/// reported as unknown, and a wrong value is reported and replaced, so callers need no checks.
class Arguments {
 public:
  /// `began` is the slot that holds when a run begins, if the caller already keeps one.
  Arguments(Table& table, Scope& scope, Action& action, std::optional<Slot> began)
      : table_(table), scope_(scope), action_(action), began_(began) {}

  /// The raw value, for what is fixed at load.
  Field operator[](std::string_view key) { return table_[key]; }

  /// A number or an expression. Without a fallback, the key is required.
  Expression Number(std::string_view key, std::optional<double> fallback = std::nullopt);
  std::optional<Expression> OptionalNumber(std::string_view key);
  Expression Value(std::string_view key, ValueType type);

  /// The same for a member of a table that is among the keys.
  Expression Value(const Field& field, ValueType type);
  /// A number in which `target` is whoever the action turns out to be done to. The flag says
  /// whether it asks about that one.
  std::pair<Expression, bool> NumberForEach(std::string_view key);

  /// A number that `text`, a part of the key's value, works out.
  Expression NumberIn(std::string_view key, const std::string& text);

  /// The index of a name of some sort, such as "kind" or "team".
  std::optional<size_t> Name(std::string_view key, std::string_view sort);
  const std::vector<std::string>& Names(std::string_view sort);
  const NameLists& names() const;

  /// What has been compiled of the kind so far, which includes its parameters.
  const Behaviour& behaviour() const;

  /// The parameters of one of the game's kinds.
  const Behaviour& BehaviourOf(size_t kind) const { return scope_.behaviour_of(kind); }
  /// Whether a script has asked for the action. Its text is then only text.
  bool for_script() const { return scope_.for_script(); }

  /// The layer whose state this is in.
  size_t layer() const;

  /// Whether this is in an enter or exit hook.
  bool runs_once() const { return scope_.runs_once; }

  /// A number that each entity keeps for this use, in `values[slot]`. It starts as 0.
  Slot Memory();
  /// A slot with the step at which this run began: the state's entry, the opening of the timeline
  /// window, or the start of the tree's node.
  Slot Began();
  /// The index by which AgentContext::OnEvent knows an event.
  uint16_t Event(std::string_view name);

  /// What to do if a tree abandons the action while it is running.
  void OnHalt(std::function<void(Agent&)> halt);
  /// Asks the world to prepare something for this kind.
  void Need(Feature feature);
  /// Says that this use of the action needs more than a client knows.
  void NeedServer() { action_.local = false; }

 private:
  Table& table_;
  Scope& scope_;
  Action& action_;
  std::optional<Slot> began_;
};

uint16_t InternEvent(Behaviour& behaviour, std::string_view name);

}  // namespace statecraft
