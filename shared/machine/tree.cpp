#include "shared/machine/tree.h"

#include <numeric>

#include "shared/machine/timeline.h"

namespace statecraft {
namespace {

using Type = TreeNode::Type;
using enum Status;

// Each of these gets the node's memory, which is 0 on a fresh start and which StepTree clears when
// the node finishes.

// Memory: the running child, from 1.
Status StepSelector(const TreeNode& node, Agent& agent, double& memory) {
  const auto running = static_cast<size_t>(memory);
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Status status = StepTree(node.children[i], agent);
    if (status == kFailure) continue;
    if (running > i + 1) HaltTree(node.children[running - 1], agent);
    memory = static_cast<double>(i + 1);
    return status;
  }
  return kFailure;
}

// Memory: the running child, from 1.
Status StepSequence(const TreeNode& node, Agent& agent, double& memory) {
  for (auto i = static_cast<size_t>(std::max(memory, 1.0)); i <= node.children.size(); ++i) {
    memory = static_cast<double>(i);
    if (const Status status = StepTree(node.children[i - 1], agent); status != kSuccess)
      return status;
  }
  return kSuccess;
}

// Memory: 1. Children that are not running by then have succeeded.
Status StepParallel(const TreeNode& node, Agent& agent, double& memory) {
  const bool fresh = std::exchange(memory, 1) == 0;
  Status result = kSuccess;
  for (const TreeNode& child : node.children) {
    if (!fresh && agent.values[child.memory] == 0) continue;
    const Status status = StepTree(child, agent);
    if (status == kRunning) {
      result = kRunning;
    } else if (status == kFailure || node.race) {
      HaltTree(node, agent);
      return status;
    }
  }
  return result;
}

// Memory: the chosen child, from 1.
Status StepRandom(const TreeNode& node, Agent& agent, double& memory) {
  if (memory == 0) {
    double left =
        agent.context().random().Between(0, std::reduce(node.weights.begin(), node.weights.end()));
    size_t chosen = 0;
    while (chosen + 1 < node.weights.size() && left >= node.weights[chosen])
      left -= node.weights[chosen++];
    memory = static_cast<double>(chosen + 1);
  }
  return StepTree(node.children[static_cast<size_t>(memory) - 1], agent);
}

// Memory: the round, from 1. A round takes at least a step.
Status StepRepeat(const TreeNode& node, Agent& agent, double& memory) {
  memory = std::max(memory, 1.0);
  const Status status = StepTree(node.children[0], agent);
  if (status != kSuccess) return status;
  return memory++ == node.times ? kSuccess : kRunning;
}

// Memory: 1. The wait begins when the child succeeds, or is halted while running.
Status StepCooldown(const TreeNode& node, Agent& agent, double& memory) {
  const double now = agent.step();
  if (memory == 0 && now < agent.values[node.ready]) return kFailure;
  const bool was_running = std::exchange(memory, 1) != 0;
  const Status status = StepTree(node.children[0], agent);
  if (status == kSuccess || (status == kFailure && was_running)) {
    agent.values[node.ready] = now + node.delay.DrawSteps(agent, agent.context().random());
  }
  return status;
}

// Memory: the step at which the state was asked for.
Status StepPlay(const TreeNode& node, Agent& agent, double& memory) {
  LayerState& layer = agent.layers[node.layer];
  const Behaviour& behaviour = *agent.behaviour;
  const std::vector<State>& states = behaviour.layers[node.layer].states;
  const State& state = states[node.state];
  const bool there = state.Holds(layer.playback.state);
  if (memory != 0) {
    if (!there) return kFailure;
    if (!PlayedOnce(agent, node.layer)) return kRunning;
    RunTimeline(agent, node.layer, true);
    return kSuccess;
  }
  const bool loops = behaviour.animations[states[state.initial].variants[0].animation].loop;
  layer.request = loops && there ? LayerState::kNoRequest : node.state;
  layer.request_fade_steps = node.fade_steps;
  memory = agent.step();
  return loops ? kSuccess : kRunning;
}

Status StepNode(const TreeNode& node, Agent& agent, double& memory) {
  const double now = agent.step();
  switch (node.type) {
    case Type::kSelector:
      return StepSelector(node, agent, memory);
    case Type::kSequence:
      return StepSequence(node, agent, memory);
    case Type::kParallel:
      return StepParallel(node, agent, memory);
    case Type::kRandom:
      return StepRandom(node, agent, memory);
    case Type::kRepeat:
      return StepRepeat(node, agent, memory);
    case Type::kCooldown:
      return StepCooldown(node, agent, memory);
    case Type::kPlay:
      return StepPlay(node, agent, memory);
    case Type::kInvert: {
      memory = 1;
      const Status status = StepTree(node.children[0], agent);
      return status == kRunning ? kRunning : status == kSuccess ? kFailure : kSuccess;
    }
    case Type::kWait:
      if (memory == 0) memory = now + node.delay.DrawSteps(agent, agent.context().random());
      return now >= memory ? kSuccess : kRunning;
    case Type::kAction:
      if (memory == 0) memory = now;
      return node.action->run(agent);
    case Type::kCondition:
      break;
  }
  return kSuccess;
}

}  // namespace

Status StepTree(const TreeNode& node, Agent& agent) {
  if (node.when && (*node.when)(agent) == 0) {
    HaltTree(node, agent);
    return kFailure;
  }
  double& memory = agent.values[node.memory];
  const Status status = StepNode(node, agent, memory);
  if (status != kRunning) memory = 0;
  return status;
}

void HaltTree(const TreeNode& node, Agent& agent) {
  if (std::exchange(agent.values[node.memory], 0) == 0) return;
  for (const TreeNode& child : node.children) HaltTree(child, agent);
  if (node.type == Type::kAction && node.action->halt) node.action->halt(agent);
  if (node.type == Type::kCooldown) {
    agent.values[node.ready] =
        static_cast<double>(agent.step()) + node.delay.DrawSteps(agent, agent.context().random());
  }
}

}  // namespace statecraft
