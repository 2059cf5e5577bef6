#include "shared/machine_compiler/dead_ends.h"

#include "shared/base/format.h"
#include "shared/machine_compiler/decision.h"

namespace statecraft {
namespace {

void AddPlayed(const TreeNode& node, std::vector<uint16_t>& states) {
  if (node.type == TreeNode::Type::kPlay) states.push_back(node.state);
  for (const TreeNode& child : node.children) AddPlayed(child, states);
}

}  // namespace

void ReportDeadEnds(const Machine& machine, std::span<const Place> state_places,
                    std::span<const Place> transition_places, const Behaviour& behaviour,
                    Problems& problems) {
  const std::vector<State>& states = machine.states;
  std::vector<bool> reached(states.size());
  std::set<uint16_t> fired;
  std::vector<uint16_t> pending = {machine.initial};
  for (const State& state : states) {
    if (state.external) pending.push_back(state.index());
  }
  while (!pending.empty()) {
    const State& state = states[states[pending.back()].initial];
    pending.pop_back();
    if (reached[state.index()]) continue;
    for (const uint16_t index : state.lineage) reached[index] = true;
    for (const TreeNode* tree : state.all_trees) AddPlayed(*tree, pending);
    for (const uint16_t index : PossibleTransitions(state)) {
      fired.insert(index);
      pending.push_back(behaviour.transitions[index].to);
    }
  }

  const auto report = [&](const std::vector<const Transition*>& transitions) {
    for (const Transition* it : transitions) {
      if (fired.contains(it->index)) continue;
      const bool to_self = it->from && !it->restart && states[it->to].Holds(*it->from);
      problems.Warn(transition_places[it->index],
                    Format("the transition to '{}' can never fire: {}", states[it->to].name,
                           to_self ? "that is the present state; add restart = true"
                                   : "its condition cannot hold, or an earlier one always wins"));
    }
  };
  report(machine.any_state);
  for (const State& state : states) {
    const size_t depth = state.lineage.size();
    if (reached[state.index()]) {
      report(state.transitions);
    } else if (depth == 1 || reached[state.lineage[depth - 2]]) {
      problems.Warn(state_places[state.index()],
                    Format("state '{}' is unreachable: nothing leads to it", state.path));
    }
  }
}

}  // namespace statecraft
