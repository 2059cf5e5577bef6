#pragma once

#include <span>

#include "shared/data/problems.h"
#include "shared/machine/behaviour.h"

namespace statecraft {

/// Warns of the states that nothing leads to and the transitions that can never fire.
void ReportDeadEnds(const Machine& machine, std::span<const Place> state_places,
                    std::span<const Place> transition_places, const Behaviour& behaviour,
                    Problems& problems);

}  // namespace statecraft
