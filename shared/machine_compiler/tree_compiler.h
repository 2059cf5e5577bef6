#pragma once

#include "shared/machine_compiler/action_compiler.h"

namespace statecraft {

/// Compiles the tree that the state `owner` runs.
TreeNode CompileTree(const Field& field, uint16_t owner, MachineScope& scope);

}  // namespace statecraft
