#include "shared/machine/runner.h"

#include <cassert>
#include <map>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/machine/timeline.h"
#include "shared/machine/tree.h"

namespace statecraft {
namespace {

// A trigger that one layer has used stays visible to the layers after it, for that step only.
class UsedTriggers {
 public:
  void Use(Agent& agent, Slot slot) {
    if (agent.values[slot] == 0) return;
    agent.values[slot] = 0;
    if (count_ < slots_.size()) slots_[count_++] = slot;
  }
  void Lend(Agent& agent) const { Replace(agent, 0, kLent); }
  void Reclaim(Agent& agent) const { Replace(agent, kLent, 0); }

 private:
  // True, and told apart from a trigger that an action has set again.
  static constexpr double kLent = 2;

  void Replace(Agent& agent, double from, double to) const {
    for (size_t i = 0; i < count_; ++i) {
      if (agent.values[slots_[i]] == from) agent.values[slots_[i]] = to;
    }
  }

  std::array<Slot, 64> slots_;
  size_t count_ = 0;
};

void Run(const Hook& hook, Agent& agent) {
  for (const Action* action : hook) action->Run(agent);
}

uint16_t Decide(const State& state, Agent& agent) {
  uint16_t next = state.first_test;
  while (next < Branch::kFire) {
    const Branch& test = state.tests[next];
    // A branch rather than an index, so that the processor can run ahead to the next test.
    if (Compare(Evaluate(test.left, agent), Evaluate(test.right, agent), test.accepted)) {
      next = test.next[1];
    } else {
      next = test.next[0];
    }
  }
  return next;
}

// The changes of one layer during one step.
class LayerStep {
 public:
  LayerStep(Agent& agent, size_t layer, UsedTriggers& triggers)
      : agent_(agent),
        layer_(layer),
        machine_(agent.behaviour->layers[layer]),
        triggers_(triggers) {}

  void Start() {
    Enter(machine_.states[machine_.states[machine_.initial].initial], 0, nullptr, 0, 0);
  }

  void Resume(uint16_t index, const Agent& before, size_t old_layer) {
    const State& innermost = machine_.states[machine_.states[index].initial];
    const LayerState& old = before.layers[old_layer];
    const std::vector<State>& old_states = before.behaviour->layers[old_layer].states;
    const std::vector<uint16_t>& old_lineage = old_states[old.playback.state].lineage;
    StartPlayback(agent_, layer_, innermost, nullptr, 0);
    LayerState& it = agent_.layers[layer_];
    it.playback.since = old.playback.since;
    it.playback.phase = static_cast<float>(PhaseOf(before, old_layer));
    it.played = it.playback.phase;
    agent_.values[machine_.entered] = old.playback.since;
    for (size_t depth = 0; depth < innermost.lineage.size(); ++depth) {
      const State& state = machine_.states[innermost.lineage[depth]];
      const double entered =
          before.values[old_states[old_lineage[std::min(depth, old_lineage.size() - 1)]].entered];
      agent_.values[state.entered] = entered;
      if (state.history) agent_.values[*state.history] = innermost.index();
      StartTimers(state.transitions, entered);
    }
    StartTimers(machine_.any_state, old.playback.since);
  }

  // `decision` is what the state's tests gave, if they have been run.
  void Finish(std::optional<uint16_t> decision) {
    if (!decision) {
      ServeRequest(false);
      Run(state().all_updates, agent_);
      decision = Decide(state(), agent_);
    }
    Follow(*decision);
    if (state().busy) {
      for (const TreeNode* tree : state().all_trees) StepTree(*tree, agent_);
      if (!state().all_trees.empty() && ServeRequest(true)) Follow(Decide(state(), agent_));
      RunTimeline(agent_, layer_, false);
    }
    Run(state().all_steps, agent_);
    if (state().busy) FollowBlendTarget(agent_, layer_);
  }

 private:
  const State& state() const { return machine_.states[agent_.layers[layer_].playback.state]; }

  // The innermost state that entering `target` leads to. A restart resumes nothing.
  const State& InnermostOf(const State& target, const Transition* by) const {
    const State& usual = machine_.states[target.initial];
    if (by != nullptr && by->restart) return usual;
    for (const uint16_t index : std::span(usual.lineage).subspan(target.lineage.size() - 1)) {
      const State& parent = machine_.states[index];
      // A client has this number from its server.
      const double last = parent.history ? agent_.values[*parent.history] : 0;
      if (last > index && last < parent.end)
        return machine_.states[machine_.states[static_cast<size_t>(last)].initial];
    }
    return usual;
  }

  void Follow(uint16_t decision) {
    for (; decision != Branch::kStay; decision = Decide(state(), agent_)) {
      const Transition& transition = agent_.behaviour->transitions[decision - Branch::kFire];
      const State& target = machine_.states[transition.to];
      const auto entered = std::span(entered_).first(chain_);
      if (chain_ >= agent_.behaviour->longest_chain ||
          std::ranges::count(entered, InnermostOf(target, &transition).index()) != 0)
        return;
      if (MachineObserver* observer = agent_.context().observer()) {
        observer->OnTransition(agent_, layer_, transition);
      }
      if (transition.when) Consume(*transition.when);
      // A state that has run its course still owes the events at its very end.
      if (transition.exit_time || transition.after) RunTimeline(agent_, layer_, true);
      Change(target, &transition, FadeSteps(agent_, layer_, transition.blend));
    }
  }

  void Consume(const Expression& condition) {
    for (const Expression::Mention& mention : condition.mentions()) {
      const int argument = mention.code[0].argument;
      if (mention.is_trigger) triggers_.Use(agent_, argument);
      if (mention.consume != nullptr) mention.consume(agent_, argument);
    }
  }

  bool ServeRequest(bool restart) {
    LayerState& it = agent_.layers[layer_];
    const uint16_t request = std::exchange(it.request, LayerState::kNoRequest);
    if (request == LayerState::kNoRequest) return false;
    const State& target = machine_.states[request];
    if (!restart && target.Holds(it.playback.state)) return false;
    Change(target, nullptr, it.request_fade_steps);
    return true;
  }

  void Change(const State& target, const Transition* by, uint16_t fade_steps) {
    if (chain_ < kLongestChain) entered_[chain_++] = InnermostOf(target, by).index();
    const std::vector<uint16_t>& old = state().lineage;
    // Only the target's parents can stay, so a change to the present state restarts it.
    const auto parents = std::span(target.lineage).first(target.lineage.size() - 1);
    const size_t kept = std::ranges::mismatch(parents, old).in1 - parents.begin();
    const double phase = by != nullptr && by->keep_phase
                             ? ShownPhase(PhaseOf(agent_, layer_), AnimationOf(agent_, layer_).loop)
                             : 0;
    for (size_t depth = old.size(); depth-- > kept;) {
      const State& left = machine_.states[old[depth]];
      if (MachineObserver* observer = agent_.context().observer())
        observer->OnExit(agent_, layer_, left);
      if (left.tree != nullptr) HaltTree(*left.tree, agent_);
      Run(left.exit, agent_);
    }
    Enter(InnermostOf(target, by), kept, by, fade_steps, phase);
  }

  void Enter(const State& innermost, size_t kept, const Transition* by, uint16_t fade_steps,
             double old_phase) {
    for (const uint16_t index : innermost.lineage) {
      if (const std::optional<Slot> history = machine_.states[index].history)
        agent_.values[*history] = innermost.index();
    }
    const uint32_t now = agent_.step();
    // Enter hooks see the new state, and may set the parameters that choose its clip and speed.
    StartPlayback(agent_, layer_, innermost, by, old_phase);
    agent_.values[machine_.entered] = now;
    bool hooked = false;
    for (const uint16_t index : std::span(innermost.lineage).subspan(kept)) {
      const State& entering = machine_.states[index];
      if (MachineObserver* observer = agent_.context().observer())
        observer->OnEnter(agent_, layer_, entering);
      agent_.values[entering.entered] = now;
      Run(entering.enter, agent_);
      hooked = hooked || !entering.enter.empty();
      StartTimers(entering.transitions, now);
    }
    StartTimers(machine_.any_state, now);
    if (hooked) StartPlayback(agent_, layer_, innermost, by, old_phase);
    agent_.context().OnPlayback(agent_, layer_, fade_steps, false);
  }

  void StartTimers(const std::vector<const Transition*>& transitions, double from) {
    for (const Transition* transition : transitions) {
      if (!transition->deadline) continue;
      agent_.values[*transition->deadline] =
          from + transition->after->DrawSteps(agent_, agent_.context().random());
    }
  }

  Agent& agent_;
  size_t layer_;
  const Machine& machine_;
  UsedTriggers& triggers_;
  std::array<uint16_t, kLongestChain> entered_{};
  size_t chain_ = 0;
};

}  // namespace

void StartMachines(Agent& agent) {
  assert(agent.values.size() == agent.behaviour->initial_values.size());
  agent.layers = {};
  UsedTriggers triggers;
  for (size_t layer = 0; layer < agent.behaviour->layers.size(); ++layer) {
    LayerStep(agent, layer, triggers).Start();
  }
}

StateMap::StateMap(const Behaviour& before, const Behaviour& after) {
  for (const Machine& machine : after.layers) {
    std::optional<Layer>& layer = layers.emplace_back();
    const std::optional<size_t> old = FindName(NamesOf(before.layers), machine.name);
    if (!old) continue;
    layer = Layer{*old};
    std::map<std::string, uint16_t> indices;
    for (const auto key : {&State::path, &State::name}) {
      for (const State& state : machine.states)
        indices.try_emplace(Fold(state.*key), state.index());
    }
    for (const State& state : before.layers[*old].states) {
      auto found = indices.find(Fold(state.path));
      if (found == indices.end()) found = indices.find(Fold(state.name));
      layer->states.push_back(found != indices.end() ? std::optional(found->second) : std::nullopt);
    }
  }
}

void ResumeMachines(Agent& agent, const Agent& before, const StateMap& map) {
  agent.layers = {};
  UsedTriggers triggers;
  for (size_t layer = 0; layer < map.layers.size(); ++layer) {
    const std::optional<StateMap::Layer>& old = map.layers[layer];
    const std::optional<uint16_t> state =
        old ? old->states[before.layers[old->before].playback.state] : std::nullopt;
    LayerStep step(agent, layer, triggers);
    if (state) {
      step.Resume(*state, before, old->before);
    } else {
      step.Start();
    }
  }
}

void StepMachines(Agent& agent) {
  const Behaviour& behaviour = *agent.behaviour;
  for (const size_t index : behaviour.easing) {
    const Parameter& parameter = behaviour.parameters[index];
    double& value = agent.values[parameter.slot];
    value = Ease(value, agent.values[parameter.target], parameter.ease);
  }
  UsedTriggers triggers;
  size_t layer = 0;
  for (const Machine& machine : behaviour.layers) {
    const LayerState& it = agent.layers[layer];
    const State& state = machine.states[it.playback.state];
    triggers.Lend(agent);
    // Most steps are a plain state that stays, so that case is decided before any set-up.
    std::optional<uint16_t> decision;
    if (!state.busy && it.request == LayerState::kNoRequest) decision = Decide(state, agent);
    if (decision == Branch::kStay) {
      Run(state.all_steps, agent);
    } else {
      LayerStep(agent, layer, triggers).Finish(decision);
    }
    triggers.Reclaim(agent);
    ++layer;
  }
}

void ForgetHistory(Agent& agent) {
  for (const Machine& machine : agent.behaviour->layers) {
    for (const State& state : machine.states) {
      if (state.history) agent.values[*state.history] = 0;
    }
  }
}

bool RequestState(Agent& agent, std::string_view state, double blend_seconds) {
  const std::optional<StateRef> found = agent.behaviour->FindState(state);
  if (!found) return false;
  agent.layers[found->layer].request = found->state;
  agent.layers[found->layer].request_fade_steps =
      FadeSteps(agent, found->layer, {blend_seconds, false});
  return true;
}

std::string Explain(Agent& agent, const Transition& transition) {
  const std::vector<State>& states = agent.behaviour->layers[transition.layer].states;
  std::string text = Format("{}: {} -> {} {}", transition.source,
                            transition.from ? states[*transition.from].path : "any state",
                            states[transition.to].path, transition.label);
  const char* separator = "; ";
  const auto add = [&](std::string_view name, const std::string& value) {
    text += Format("{}{} = {}", std::exchange(separator, ", "), name, value);
  };
  if (transition.after) {
    const double steps = agent.step() - agent.values[transition.entered];
    add("time", Format("{:.4g}", steps / kStepsPerSecond));
  }
  if (transition.exit_time || transition.window) {
    add("phase", Format("{:.4g}", PhaseOf(agent, transition.layer)));
  }
  if (!transition.when) return text;
  for (const Expression::Mention& mention : transition.when->mentions()) {
    const double value = Evaluate(mention.code.back(), agent);
    add(mention.name,
        mention.type == ValueType::kBool ? Format("{}", value != 0) : Format("{:.4g}", value));
  }
  return text;
}

}  // namespace statecraft
