#include "shared/machine_compiler/arguments.h"

#include "shared/base/text.h"
#include "shared/machine_compiler/parser.h"
#include "shared/machine_compiler/registry.h"
#include "shared/machine_compiler/scope.h"

namespace statecraft {

Expression Arguments::Number(std::string_view key, std::optional<double> fallback) {
  if (!fallback) table_[key].Required();
  return OptionalNumber(key).value_or(Expression(fallback.value_or(0)));
}

std::optional<Expression> Arguments::OptionalNumber(std::string_view key) {
  return ReadExpression(table_[key], ValueType::kNumber, scope_);
}

Expression Arguments::Value(std::string_view key, ValueType type) {
  return ReadExpression(table_[key].Required(), type, scope_).value_or(Expression());
}

Expression Arguments::NumberIn(std::string_view key, const std::string& text) {
  return ParseExpression(text, ValueType::kNumber, table_[key], scope_).value_or(Expression());
}

std::optional<size_t> Arguments::Name(std::string_view key, std::string_view sort) {
  return table_[key].Choice(sort, Names(sort));
}

const std::vector<std::string>& Arguments::Names(std::string_view sort) {
  return scope_.Names(sort);
}

const NameLists& Arguments::names() const { return scope_.names; }

const Behaviour& Arguments::behaviour() const { return scope_.behaviour; }

size_t Arguments::layer() const { return scope_.layer; }

Slot Arguments::Memory() { return scope_.NewSlot(table_.field()); }

Slot Arguments::Began() {
  if (!began_) action_.began = began_ = Memory();
  return *began_;
}

uint16_t Arguments::Event(std::string_view name) { return InternEvent(scope_.behaviour, name); }

void Arguments::Need(std::string feature) { scope_.needs.insert(std::move(feature)); }

const Action* CompileAction(Table& table, Scope& scope, std::optional<Slot> began) {
  const std::optional<size_t> index =
      table["do"].Required().Choice("action", scope.Names("action"));
  if (!index) return nullptr;
  Action& action = scope.behaviour.actions.emplace_back();
  action.when = ReadExpression(table["when"], ValueType::kBool, scope);
  Arguments arguments(table, scope, action, began);
  action.run = scope.vocabulary.actions()[*index].make(arguments);
  return &action;
}

Hook CompileHook(const Field& list, Scope& scope) {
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

uint16_t InternEvent(Behaviour& behaviour, std::string_view name) {
  if (const auto known = FindName(behaviour.events, name)) return *known;
  behaviour.events.emplace_back(name);
  return behaviour.events.size() - 1;
}

}  // namespace statecraft
