#pragma once

#include "shared/machine_compiler/clip_library.h"
#include "shared/machine_compiler/scope.h"

namespace statecraft {

/// Compiles the `states` and `layers` of a kind whose parameters are in place. The behaviour can be
/// run only if no error was reported.
void CompileMachines(Table& kind, const ClipLibrary& clips, Scope& scope);

}  // namespace statecraft
