#pragma once

#include <optional>

#include "server/behaviour/scope.h"

namespace statecraft {

/// Reads a number, a flag, or the text of an expression. Gives nothing if the field is absent or,
/// after reporting why, wrong.
std::optional<Expression> ReadExpression(const Field& field, ValueType type, Scope& scope);

/// Reads a time, or a list of the shortest and the longest.
std::optional<Delay> ReadDelay(const Field& field, Scope& scope);

/// The words that expressions know by themselves, which a parameter cannot be called.
const std::vector<std::string>& ExpressionWords();

/// Whether an expression could refer to `name`.
bool IsIdentifier(std::string_view name);

}  // namespace statecraft
