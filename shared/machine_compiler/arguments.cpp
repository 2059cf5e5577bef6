#include "shared/machine_compiler/arguments.h"

#include "shared/base/text.h"
#include "shared/expression_compiler/parser.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {

Expression Arguments::Number(std::string_view key, std::optional<double> fallback) {
  if (!fallback) table_[key].Required();
  return OptionalNumber(key).value_or(Expression(fallback.value_or(0)));
}

std::optional<Expression> Arguments::OptionalNumber(std::string_view key) {
  return ReadExpression(table_[key], ValueType::kNumber, scope_);
}

Expression Arguments::Value(std::string_view key, ValueType type) {
  return Value(table_[key].Required(), type);
}

Expression Arguments::Value(const Field& field, ValueType type) {
  return ReadExpression(field, type, scope_).value_or(Expression());
}

std::pair<Expression, bool> Arguments::NumberForEach(std::string_view key) {
  const bool needed = scope_.needs.contains(Feature::kTarget);
  Expression number = Number(key);
  const auto asks = [&](const Expression::Mention& it) {
    return std::ranges::any_of(scope_.shared_names.group_queries, [&](const GroupQuery& query) {
      return query.type == GroupQuery::Type::kTarget && query.text == it.name;
    });
  };
  const bool for_each = std::ranges::any_of(number.mentions(), asks);
  // It needs no circle to find that one.
  if (for_each && !needed) scope_.needs.erase(Feature::kTarget);
  return {std::move(number), for_each};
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

void Arguments::OnHalt(std::function<void(Agent&)> halt) {
  action_.halt = [halt = std::move(halt)](Blackboard& board) { halt(static_cast<Agent&>(board)); };
}

void Arguments::Need(Feature feature) {
  scope_.needs.insert(feature);
  action_.moves = action_.moves || feature == Feature::kMotion;
}

uint16_t InternEvent(Behaviour& behaviour, std::string_view name) {
  if (const auto known = FindName(behaviour.events, name)) return *known;
  behaviour.events.emplace_back(name);
  return behaviour.events.size() - 1;
}

}  // namespace statecraft
