#pragma once

// A state's decision: all the transitions that serve it, as one flat list of tests.

#include <set>

#include "shared/machine/behaviour.h"

namespace statecraft {

/// Fills the tests of an innermost state. False if there would be more than `most`.
[[nodiscard]] bool CompileDecision(const Machine& machine, State& state, size_t most);

/// The indices of the transitions that some values could make fire from `state`. Where that is too
/// much work to tell, it errs toward including one.
std::set<uint16_t> PossibleTransitions(const State& state);

}  // namespace statecraft
