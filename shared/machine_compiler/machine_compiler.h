#pragma once

#include "shared/machine_compiler/action_compiler.h"
#include "shared/machine_compiler/clip_library.h"

namespace statecraft {

/// Compiles the `states` and `layers` of a kind whose parameters are in place. The behaviour can be
/// run only if no error was reported.
void CompileMachines(Table& kind, const ClipLibrary& clips, MachineScope& scope);

}  // namespace statecraft
