#include "shared/machine_compiler/action_compiler.h"

#include "shared/expression_compiler/parser.h"

namespace statecraft {

const Action* CompileAction(Table& table, MachineScope& scope, std::optional<Slot> began) {
  const std::optional<size_t> index =
      table["do"].Required().Choice("action", scope.Names("action"));
  if (!index) return nullptr;
  Action& action = scope.behaviour.actions.emplace_back();
  action.when = ReadExpression(table["when"], ValueType::kBool, scope);
  Arguments arguments(table, scope, action, began);
  const Vocabulary::ActionEntry& entry = scope.vocabulary.actions()[*index];
  const size_t slots = scope.behaviour.initial_values.size();
  action.local = entry.local;
  action.run = entry.make(arguments);
  scope.NoteWork(table.field(), slots, action.local, action.moves);
  return &action;
}

Hook CompileHook(const Field& list, MachineScope& scope) {
  Hook hook;
  for (const Field& item : list.Items()) {
    if (!item.Is(Node::Type::kTable)) {
      item.Expected(R"(a list of actions, such as [{ do = "stop" }])");
      continue;
    }
    Table table(item);
    // Without a known action there is no telling which keys are right.
    if (const Action* action = CompileAction(table, scope, scope.entered)) {
      hook.push_back(action);
      table.Finish();
    }
  }
  return hook;
}

}  // namespace statecraft
