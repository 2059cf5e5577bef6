#pragma once

#include "shared/machine/agent.h"

namespace statecraft {

/// One step. It visits each node at most once, and a node that finishes starts afresh next time.
Status StepTree(const TreeNode& node, Agent& agent);

/// Abandons whatever is running. Cooldowns keep counting.
void HaltTree(const TreeNode& node, Agent& agent);

}  // namespace statecraft
