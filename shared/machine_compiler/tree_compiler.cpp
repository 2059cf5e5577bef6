
#include "shared/machine_compiler/tree_compiler.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/parser.h"
#include "shared/machine/tree.h"
#include "shared/machine_compiler/arguments.h"

namespace statecraft {
namespace {

using Type = TreeNode::Type;

// The key that makes a node of each type, in the order of TreeNode::Type.
const std::vector<std::string>& NodeKeys() {
  static const std::vector<std::string> keys = {"selector",  "sequence", "parallel", "random",
                                                "invert",    "repeat",   "cooldown", "wait",
                                                "condition", "play",     "do"};
  return keys;
}

std::optional<Type> NodeTypeOf(const Field& field) {
  if (!field.Is(Node::Type::kTable) || field.node().children.empty()) {
    field.Expected(R"(a node, such as { do = "stop" } or { sequence = [...] })");
    return std::nullopt;
  }
  // An action's own keys may be spelt like a node's.
  if (field["do"]) return Type::kAction;
  for (size_t i = 0; i < NodeKeys().size(); ++i) {
    if (field[NodeKeys()[i]]) return static_cast<Type>(i);
  }
  field.Error(UnknownName("node", field.Members().front().name(), NodeKeys()));
  return std::nullopt;
}

std::string TextOf(const Delay& delay) {
  return delay.random ? Format("{} to {}", delay.least.text(), delay.most.text())
                      : delay.least.text();
}

void ReadWeights(const Field& field, TreeNode& node) {
  for (const Field& weight : field.Items()) node.weights.push_back(weight.Number(1, {0, 1e6}));
  if (field && node.weights.size() != node.children.size()) {
    field.Expected(Format("{} numbers, one for each choice", node.children.size()));
  }
  if (field && std::ranges::count(node.weights, 0.0) == std::ssize(node.weights))
    field.Error("the weights are all 0");
  node.weights.resize(node.children.size(), 1);
}

void ReadPlay(Table& table, uint16_t owner, MachineScope& scope, TreeNode& node) {
  const std::vector<State>& states = scope.behaviour.layers[scope.layer].states;
  node.layer = scope.layer;
  node.fade_steps = ToSteps(table["blend"].Seconds(0, {0, 60}));
  const std::optional<uint16_t> state = scope.ReadState(table["play"], owner);
  node.state = state.value_or(owner);
  node.label += " " + states[node.state].name;
  if (state && (*state == owner || !states[owner].Holds(*state))) {
    table["play"].Error(
        Format("a tree plays only the states inside its own, such as [states.{}.{}]",
               states[owner].path, states[*state].name));
  }
}

}  // namespace

TreeNode CompileTree(const Field& field, uint16_t owner, MachineScope& scope) {
  TreeNode node{.memory = scope.NewSlot(field)};
  const std::optional<Type> type = NodeTypeOf(field);
  if (!type) return node;
  node.type = *type;
  node.label = NodeKeys()[static_cast<size_t>(node.type)];
  Table table(field);
  const Field body = table[NodeKeys()[static_cast<size_t>(node.type)]];
  const auto add_child = [&](const Field& child) {
    node.children.push_back(CompileTree(child, owner, scope));
  };
  if (node.type <= Type::kRandom) {
    for (const Field& child : body.Items()) add_child(child);
    if (node.children.empty()) body.Expected("a list of at least one node");
  }
  if (node.type == Type::kCooldown || node.type == Type::kWait) {
    node.delay = ReadDelay(body, scope).value_or(Delay{});
    node.label += " " + TextOf(node.delay);
  }
  switch (node.type) {
    case Type::kParallel:
      node.race = table["race"].Flag(false);
      break;
    case Type::kRandom:
      ReadWeights(table["weights"], node);
      break;
    case Type::kRepeat:
      node.times = table["times"].Whole(0, {1, 1e6});
      if (node.times > 0) node.label += Format(" {} times", node.times);
      [[fallthrough]];
    case Type::kInvert:
      add_child(body);
      break;
    case Type::kCooldown:
      node.ready = scope.NewSlot(field);
      add_child(table["run"]);
      break;
    case Type::kPlay:
      ReadPlay(table, owner, scope, node);
      break;
    case Type::kAction:
      node.action = CompileAction(table, scope, node.memory);
      if (node.action == nullptr) return node;
      node.label = body.Text();
      break;
    default:
      break;
  }
  node.when = node.action != nullptr
                  ? node.action->when
                  : ReadExpression(node.type == Type::kCondition ? body : table["when"],
                                   ValueType::kBool, scope);
  if (node.when) {
    node.label += (node.type == Type::kCondition ? " " : " when ") + node.when->text();
  }
  table.Finish();
  return node;
}

}  // namespace statecraft
