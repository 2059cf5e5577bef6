#pragma once

// Runs an agent's machines.

#include <string>
#include <string_view>

#include "server/behaviour/behaviour.h"

namespace statecraft {

/// How many transitions one layer takes in a step, at most. A chain also stops short of a state
/// that it has already entered.
inline constexpr size_t kLongestChain = 8;

/// Enters each layer's initial state. `behaviour`, `stage`, `id` and `values` must be set.
void StartMachines(Agent& agent);

/// One step of every layer: update hooks, transitions, trees, timeline events, step hooks.
void StepMachines(Agent& agent);

/// Asks for a change to the state with this name or path, at the start of the agent's next step.
/// Asking for the present state does nothing. False if no layer has such a state.
bool RequestState(Agent& agent, std::string_view state, double blend_seconds = 0);

/// The transition in words, with its place and the present values of the names that it uses.
std::string Explain(Agent& agent, const Transition& transition);

}  // namespace statecraft
