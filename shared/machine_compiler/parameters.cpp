#include "shared/machine_compiler/parameters.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/values.h"
#include "shared/expression_compiler/parser.h"

namespace statecraft {
namespace {

constexpr size_t kMostParameters = 256;
constexpr ptrdiff_t kMostShared = 32;
constexpr Range kAnyValue{-kLargestValue, kLargestValue};

// The type that a bare value stands for. Every number is a float, so that 5 means what 5.0 does.
Parameter::Type TypeOf(const Field& value) {
  const std::string text = value.Is(Node::Type::kText) ? Fold(Trim(value.node().text)) : "";
  if (text == "trigger") return Parameter::Type::kTrigger;
  return value.Is(Node::Type::kFlag) || text == "true" || text == "false" ? Parameter::Type::kBool
                                                                          : Parameter::Type::kFloat;
}

Parameter::Sharing ReadSharing(const Field& field, Parameter::Sharing fallback) {
  static const std::vector<std::string> names = {"nobody", "owner", "everyone"};
  const std::optional<size_t> index = field.Choice("audience", names);
  return index ? static_cast<Parameter::Sharing>(*index) : fallback;
}

void Add(const Field& field, Parameter parameter, Value initial, Scope& scope) {
  static const std::vector<std::string> stats = {"hp", "score", "team"};
  Behaviour& behaviour = scope.behaviour;
  if (!IsIdentifier(parameter.name) && field.name() == parameter.name) {
    return field.Error(Format("'{}' must be made of letters, digits and _, and start with a letter",
                              parameter.name));
  }
  // Brackets tell ready(cooldown) from a parameter, which lobbies like to call that.
  if ((FindName(ExpressionWords(), parameter.name) && Fold(parameter.name) != "ready") ||
      FindName(stats, parameter.name)) {
    return field.Error(Format("'{}' is built in; choose another name", parameter.name));
  }
  if (behaviour.parameters.size() == kMostParameters) {
    return field.Error(Format("a kind has at most {} parameters", kMostParameters));
  }
  // All of them must fit in one datagram, with the rest of the entity.
  const auto is_shared = [](const Parameter& it) {
    return it.sharing != Parameter::Sharing::kNobody;
  };
  if (is_shared(parameter) &&
      std::ranges::count_if(behaviour.parameters, is_shared) == kMostShared) {
    return field.Error(
        Format("a kind has at most {} shared parameters and cooldowns", kMostShared));
  }
  if (behaviour.FindParameter(parameter.name) != nullptr) {
    return field.Error(Format("'{}' is already a parameter", parameter.name));
  }
  parameter.key = Fold(parameter.name);
  parameter.content = std::ranges::count_if(behaviour.parameters, &Parameter::is_content);
  parameter.initial = std::move(initial);
  parameter.target = parameter.slot = scope.NewSlot(field, parameter.initial.number());
  if (parameter.ease > 0) {
    parameter.target = scope.NewSlot(field, parameter.initial.number());
    behaviour.easing.push_back(behaviour.parameters.size());
  }
  behaviour.parameters.push_back(std::move(parameter));
}

std::optional<Parameter::Type> ReadType(const Field& field) {
  using enum Parameter::Type;
  static const std::vector<std::string> names = {"bool",    "int",  "float",
                                                 "trigger", "text", "table"};
  constexpr std::array kTypes = {kBool, kInt, kFloat, kTrigger, kText, kTable};
  const std::optional<size_t> index = field.Choice("type", names);
  return index ? std::optional(kTypes[*index]) : std::nullopt;
}

void ReadShow(Table& table, Parameter& parameter) {
  static const std::vector<std::string> panels = {"dialogue", "inventory"};
  const std::optional<size_t> panel = table["show"].Choice("panel", panels);
  if (parameter.type == Parameter::Type::kText) parameter.show = Show::kText;
  if (panel) parameter.show = *panel == 0 ? Show::kDialogue : Show::kInventory;
  if (panel && (parameter.type != Parameter::Type::kTable || parameter.secret))
    table["show"].Error("only a table that its owner is told of can be shown");
  if (panel && !table["share"]) parameter.sharing = Parameter::Sharing::kOwner;
  parameter.command = Fold(Trim(table["command"].Text()));
  if (table["command"] && !table["show"]) table["command"].Error("'command' needs 'show'");
}

void ReadParameter(const Field& field, Scope& scope) {
  Parameter parameter{.name = field.name(), .type = TypeOf(field)};
  if (!field.Is(Node::Type::kTable)) {
    const Value initial = parameter.type == Parameter::Type::kTrigger
                              ? Value()
                              : ReadParameterValue(field, parameter);
    return Add(field, parameter, initial, scope);
  }
  Table table(field);
  parameter.type = ReadType(table["type"]).value_or(TypeOf(table["value"]));
  parameter.sharing = ReadSharing(table["share"], Parameter::Sharing::kNobody);
  parameter.secret = table["share"] && parameter.sharing == Parameter::Sharing::kNobody;
  parameter.ease = static_cast<float>(table["ease"].Number(0, {kSlowestEase, kFastestEase}));
  if (parameter.ease > 0 && parameter.type != Parameter::Type::kFloat) {
    table["ease"].Error("only a float can ease");
  }
  if (parameter.type == Parameter::Type::kTrigger &&
      parameter.sharing != Parameter::Sharing::kNobody) {
    table["share"].Error("a trigger cannot be shared; use an event");
  }
  ReadShow(table, parameter);
  parameter.scales_speed = table["scales_speed"].Flag(false);
  if (parameter.scales_speed && parameter.type != Parameter::Type::kFloat)
    table["scales_speed"].Error("only a float can scale speeds");
  if (parameter.scales_speed && parameter.secret)
    table["share"].Error("what scales a character's speed cannot be kept from its own client");
  parameter.saved = table["save"].Flag(false);
  parameter.kept = table["keep"].Flag(false) || parameter.saved;
  for (const Field& former : table["renamed_from"].Items())
    parameter.former_keys.push_back(Fold(Trim(former.Text())));
  if (table["renamed_from"] && !parameter.saved)
    table["renamed_from"].Error("'renamed_from' needs save = true");
  if (parameter.type == Parameter::Type::kTrigger && parameter.kept)
    field.Error("a trigger cannot be kept or saved; use a bool");
  Add(field, parameter, ReadParameterValue(table["value"], parameter), scope);
  table.Finish();
}

void ReadCooldown(const Field& field, Scope& scope) {
  const Parameter cooldown{.name = field.name(),
                           .type = Parameter::Type::kCooldown,
                           .sharing = Parameter::Sharing::kOwner,
                           .seconds = field.Seconds(0)};
  const size_t before = scope.behaviour.parameters.size();
  Add(field, cooldown, 0, scope);
  if (scope.behaviour.parameters.size() > before) scope.names["cooldown"].push_back(cooldown.name);
}

}  // namespace

Value ReadParameterValue(const Field& field, const Parameter& parameter) {
  switch (parameter.type) {
    case Parameter::Type::kBool:
    case Parameter::Type::kTrigger:
      return field.Flag(false) ? 1 : 0;
    case Parameter::Type::kInt:
      return static_cast<double>(field.LargeWhole(0, kAnyValue));
    case Parameter::Type::kCooldown:
      field.Error(Format("'{}' is a cooldown, which a map cannot change", parameter.name));
      return 0;
    case Parameter::Type::kText:
    case Parameter::Type::kTable: {
      const bool text = parameter.type == Parameter::Type::kText;
      if (Value value = field ? ReadSoundValue(field) : Value(); parameter.Fits(value))
        return value;
      if (field) field.Expected(text ? "text in quotes" : "a table or a list");
      return text ? Value::Text("") : Value::Table({});
    }
    case Parameter::Type::kFloat:
      break;
  }
  const bool timed = field.Is(Node::Type::kText) && Fold(Trim(field.node().text)).ends_with('s');
  return timed ? field.Seconds(0) : field.Number(0, kAnyValue);
}

void CompileParameters(Table& kind, Scope& scope) {
  for (const Field& field : kind["params"].Members()) ReadParameter(field, scope);
  if (const Field hp = kind.field()["hp"];
      hp.Is(Node::Type::kText) && !ParseNumber(Trim(hp.node().text)))
    Add(hp, {kMaxHpParameter, Parameter::Type::kInt, Parameter::Sharing::kEveryone}, 0, scope);
  for (const Field& field : kind["cooldowns"].Members()) ReadCooldown(field, scope);
}

}  // namespace statecraft
