#include "shared/machine_compiler/machine_compiler.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/machine/tree.h"
#include "shared/machine_compiler/dead_ends.h"
#include "shared/machine_compiler/decision.h"
#include "shared/machine_compiler/registry.h"
#include "shared/machine_compiler/transition_compiler.h"
#include "shared/machine_compiler/tree_compiler.h"
#include "shared/machine_compiler/variant_compiler.h"

namespace statecraft {
namespace {

constexpr size_t kMostStates = 1024;
constexpr size_t kDeepestState = 8;
constexpr size_t kMostTests = 200'000;
constexpr size_t kLongestHook = 64;

// Any table in a state is a state inside it, unless its key is one of these. One that is nearly so
// and holds no key of a state's is a misspelling.
bool IsInnerState(const Field& member) {
  static const std::vector<std::string> tables = {"enter", "update",     "step",       "exit",
                                                  "tree",  "events",     "blend_tree", "variants",
                                                  "with",  "transitions"};
  static const std::vector<std::string> others = {"clip",    "speed", "loop",     "select",
                                                  "initial", "class", "external", "history"};
  if (!member.Is(Node::Type::kTable) || FindName(tables, member.node().key)) return false;
  const std::vector<Node>& keys = member.node().children;
  return keys.empty() || !IsSlipFor(member.node().key, tables) ||
         std::ranges::any_of(keys, [](const Node& it) {
           return it.type == Node::Type::kTable || FindName(tables, it.key) ||
                  FindName(others, it.key);
         });
}

// States are all named first, so that any part of the file can refer to any of them.
class LayerCompiler {
 public:
  LayerCompiler(const Field& table, std::string name, MachineScope& scope)
      : field_(table), scope_(scope), layer_(scope.behaviour.layers.size()) {
    scope.behaviour.layers.push_back({.name = std::move(name), .entered = scope.NewSlot(table)});
    scope.state_index.emplace_back();
    for (const Field& state : table["states"].Members()) Declare(state, {});
    if (fields_.empty()) table.Error("there are no states; add one, such as [states.idle]");
  }

  void Compile(Table& table, const ClipLibrary& clips, std::vector<Place>& transition_places) {
    scope_.layer = layer_;
    table["states"];
    const Field initial = table["initial"];
    const Field any_state = table["any_state"];
    if (fields_.empty()) return;
    machine().initial = scope_.ReadState(initial, std::nullopt).value_or(0);
    // Inner states first, as a parent's initial state depends on its child's.
    for (size_t index = fields_.size(); index-- > 0;) ResolveInitial(index);
    for (size_t index = 0; index < fields_.size(); ++index) {
      CompileState(index, clips, transition_places);
    }
    scope_.entered = machine().entered;
    machine().any_state = CompileTransitions(any_state, std::nullopt, scope_, transition_places);
  }

  void Link(std::span<const Place> transition_places) {
    size_t tests_left = kMostTests;
    std::vector<Place> places;
    for (State& state : machine().states) {
      places.push_back(fields_[state.index()].place());
      if (!state.innermost()) continue;
      Gather(state);
      if (!CompileDecision(machine(), state, tests_left)) {
        return field_.Error(
            Format("the conditions, counted for each state that they serve, pass {} comparisons",
                   kMostTests));
      }
      tests_left -= state.tests.size();
    }
    ReportDeadEnds(machine(), places, transition_places, scope_.behaviour, field_.problems());
  }

 private:
  Machine& machine() { return scope_.behaviour.layers[layer_]; }

  void Declare(const Field& field, std::vector<uint16_t> lineage) {
    std::vector<State>& states = machine().states;
    if (states.size() == kMostStates || lineage.size() == kDeepestState) {
      return field.Error(Format("a layer has at most {} states, nested at most {} deep",
                                kMostStates, kDeepestState));
    }
    if (!field.Is(Node::Type::kTable)) return field.Expected("a state's table");
    const uint16_t index = states.size();
    State state{.name = field.name(), .path = field.name()};
    scope_.state_index[layer_].emplace(field.node().key, index);
    if (!lineage.empty()) {
      state.path = states[lineage.back()].path + "." + state.name;
      scope_.state_index[layer_].emplace(Fold(state.path), index);
    }
    // Only one state at each depth is active, so they can share a slot.
    if (entered_.size() == lineage.size()) entered_.push_back(scope_.NewSlot(field));
    state.entered = entered_[lineage.size()];
    lineage.push_back(index);
    state.lineage = lineage;
    states.push_back(std::move(state));
    fields_.push_back(field);
    for (const Field& member : field.Members()) {
      if (IsInnerState(member)) Declare(member, lineage);
    }
    states[index].end = states.size();
  }

  void ResolveInitial(uint16_t index) {
    std::vector<State>& states = machine().states;
    State& state = states[index];
    state.initial = state.innermost() ? index : states[index + 1].initial;
    const Field field = fields_[index]["initial"];
    const std::optional<uint16_t> named = scope_.ReadState(field, index);
    if (!named) return;
    if (*named == index || !state.Holds(*named)) {
      return field.Error(Format("'{}' is not inside '{}'", states[*named].path, state.path));
    }
    state.initial = states[*named].initial;
  }

  void CompileState(uint16_t index, const ClipLibrary& clips,
                    std::vector<Place>& transition_places) {
    State& state = machine().states[index];
    Table table(fields_[index]);
    table["initial"];
    scope_.entered = state.entered;
    state.external = table["external"].Flag(false);
    if (!IsInnerState(table.field()["history"]) && table["history"].Flag(false)) {
      if (state.innermost())
        table["history"].Error("'history' is for a state with states inside it");
      state.history = scope_.NewSlot(table.field());
    }
    const std::array<Hook*, 4> hooks = {&state.enter, &state.update, &state.step, &state.exit};
    const std::array<Field, 4> lists = {table["enter"], table["update"], table["step"],
                                        table["exit"]};
    for (size_t i = 0; i < hooks.size(); ++i) {
      scope_.runs_once = hooks[i] == &state.enter || hooks[i] == &state.exit;
      *hooks[i] = CompileHook(lists[i], scope_);
      scope_.runs_once = false;
      if (hooks[i]->size() > kLongestHook) {
        lists[i].Expected(Format("at most {} actions", kLongestHook));
      }
    }
    AddClass(table, hooks);
    CompileVariants(table, clips, scope_, state);
    if (const Field tree = table["tree"]) {
      const size_t slots = scope_.behaviour.initial_values.size();
      state.tree = &scope_.behaviour.trees.emplace_back(CompileTree(tree, index, scope_));
      scope_.NoteWork(tree, slots, false, true);
    }
    state.transitions = CompileTransitions(table["transitions"], index, scope_, transition_places);
    for (const Field& member : table.Rest()) {
      if (!IsInnerState(member)) table.Reject(member);
    }
  }

  void AddClass(Table& table, const std::array<Hook*, 4>& hooks) {
    const Field name = table["class"];
    Table with(table["with"]);
    if (with.field()) name.Required();
    const auto index = name.Choice("C++ state", NamesOf(scope_.vocabulary.states()));
    if (!index) return;
    const size_t slots = scope_.behaviour.initial_values.size();
    Action unused;
    Arguments arguments(with, scope_, unused, scope_.entered);
    Vocabulary::Hooks runners = scope_.vocabulary.states()[*index].make(arguments);
    with.Finish();
    scope_.NoteWork(name, slots, false, true);
    for (size_t i = 0; i < hooks.size(); ++i) {
      hooks[i]->push_back(&scope_.behaviour.actions.emplace_back(Action{std::move(runners[i])}));
    }
  }

  void Gather(State& state) {
    for (const uint16_t index : state.lineage) {
      const State& outer = machine().states[index];
      state.all_updates.insert(state.all_updates.end(), outer.update.begin(), outer.update.end());
      state.all_steps.insert(state.all_steps.end(), outer.step.begin(), outer.step.end());
      if (outer.tree != nullptr) state.all_trees.push_back(outer.tree);
    }
    state.busy = !state.all_updates.empty() || !state.all_trees.empty() ||
                 std::ranges::any_of(state.variants, [](const Variant& variant) {
                   return variant.blend_by || !variant.events.empty();
                 });
  }

  Field field_;
  MachineScope& scope_;
  uint16_t layer_;
  std::vector<Field> fields_;
  std::vector<Slot> entered_;
};

}  // namespace

void CompileMachines(Table& kind, const ClipLibrary& clips, MachineScope& scope) {
  Problems& problems = kind.field().problems();
  const size_t errors = problems.errors();
  scope.names["action"] = NamesOf(scope.vocabulary.actions());
  std::vector<LayerCompiler> layers = {LayerCompiler(kind.field(), "base", scope)};
  std::vector<Table> tables;
  for (const Field& layer : kind["layers"].Members()) {
    if (layers.size() == kMostLayers) {
      layer.Error(Format("a kind has at most {} layers beside its first", kMostLayers - 1));
      break;
    }
    layers.emplace_back(layer, layer.name(), scope);
    tables.emplace_back(layer);
  }
  std::vector<Place> transition_places;
  for (size_t i = 0; i < layers.size(); ++i) {
    layers[i].Compile(i == 0 ? kind : tables[i - 1], clips, transition_places);
  }
  for (const Table& table : tables) table.Finish();
  // After an error some transitions are missing, so what is reachable cannot be told.
  if (problems.errors() > errors) return;
  for (LayerCompiler& layer : layers) layer.Link(transition_places);
}

}  // namespace statecraft
