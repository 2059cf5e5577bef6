#pragma once

#include "shared/machine_compiler/action_compiler.h"
#include "shared/machine_compiler/clip_library.h"

namespace statecraft {

/// Reads what a state plays: its clip or blend tree, speed, loop and events, or its variants.
void CompileVariants(Table& table, const ClipLibrary& clips, MachineScope& scope, State& state);

}  // namespace statecraft
