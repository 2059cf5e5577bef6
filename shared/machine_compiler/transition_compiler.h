#pragma once

#include <optional>
#include <vector>

#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// Compiles the transitions that the state `from` lists, or else a layer's any-state transitions.
/// `places` gets the place of each, by Transition::index.
std::vector<const Transition*> CompileTransitions(const Field& list, std::optional<uint16_t> from,
                                                  Scope& scope, std::vector<Place>& places);

}  // namespace statecraft
