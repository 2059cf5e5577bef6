#pragma once

#include "shared/machine_compiler/clip_library.h"
#include "shared/machine_compiler/scope.h"

namespace statecraft {

/// Reads what a state plays: its clip or blend tree, speed, loop and events, or its variants.
void CompileVariants(Table& table, const ClipLibrary& clips, Scope& scope, State& state);

}  // namespace statecraft
