#pragma once

#include "shared/machine_compiler/scope.h"

namespace statecraft {

/// Compiles the tree that the state `owner` runs.
TreeNode CompileTree(const Field& field, uint16_t owner, Scope& scope);

}  // namespace statecraft
