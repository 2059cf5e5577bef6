#pragma once

// Runs an agent's machines.

#include <string>
#include <string_view>

#include "shared/machine/agent.h"

namespace statecraft {

/// Enters each layer's initial state. `behaviour`, `clock`, `id` and `values` must be set.
void StartMachines(Agent& agent);

/// Where each state of one behaviour is in a newer version of it, by the layers' names and the
/// states' paths or names. It is by the new layer, and then by the old state.
struct StateMap {
  StateMap(const Behaviour& before, const Behaviour& after);

  struct Layer {
    size_t before = 0;
    std::vector<std::optional<uint16_t>> states;
  };
  std::vector<std::optional<Layer>> layers;
};

/// In place of StartMachines: goes on from the states that `before` is in, with their times and
/// phases and without their enter hooks. A layer whose state has gone starts anew.
void ResumeMachines(Agent& agent, const Agent& before, const StateMap& map);

/// One step of every layer: update hooks, transitions, trees, timeline events, step hooks.
void StepMachines(Agent& agent);

/// Has each parent that resumes begin at its initial state, the next time that it is entered.
void ForgetHistory(Agent& agent);

/// Asks for a change to the state with this name or path, at the start of the agent's next step.
/// Asking for the present state does nothing. False if no layer has such a state.
bool RequestState(Agent& agent, std::string_view state, double blend_seconds = 0);

/// The transition in words, with its place and the present values of the names that it uses.
std::string Explain(Agent& agent, const Transition& transition);

}  // namespace statecraft
