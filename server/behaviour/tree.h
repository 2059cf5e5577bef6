#pragma once

#include "server/behaviour/behaviour.h"

namespace statecraft {

struct Scope;

/// Compiles the tree that the state `owner` runs.
TreeNode CompileTree(const Field& field, uint16_t owner, Scope& scope);

/// One step. It visits each node at most once, and a node that finishes starts afresh next time.
Status StepTree(const TreeNode& node, Agent& agent);

/// Abandons whatever is running. Cooldowns keep counting.
void HaltTree(const TreeNode& node, Agent& agent);

}  // namespace statecraft
