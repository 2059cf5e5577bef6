#pragma once

#include <string>

#include "shared/machine/behaviour.h"

namespace statecraft {

enum class GraphFormat : uint8_t { kMermaid, kGraphviz };

/// Draws every layer's states and transitions, and each tree.
std::string DrawGraph(const Behaviour& behaviour, GraphFormat format);

}  // namespace statecraft
