#pragma once

#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// Reads the `params` and `cooldowns` of a kind into its behaviour.
void CompileParameters(Table& kind, Scope& scope);

/// A starting value for `parameter`, from a kind's file or a map object's properties.
Value ReadParameterValue(const Field& field, const Parameter& parameter);

/// The parameter that CompileParameters adds, to tell clients, if `hp` is an expression.
inline constexpr const char* kMaxHpParameter = "hp.max";

}  // namespace statecraft
