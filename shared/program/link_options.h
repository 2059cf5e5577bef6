#pragma once

#include "shared/program/program.h"
#include "shared/transport/link.h"

namespace statecraft {

/// Adds --latency, --jitter and --loss, which set the faults of each direction.
void AddLinkOptions(CLI::App& app, LinkFaults& faults);

}  // namespace statecraft
