#pragma once

#include <optional>

#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// Whom an expression is about: the kind in scope, or a player's character of whatever kind.
enum class Subject : uint8_t { kOwnKind, kAnyCharacter };

/// Reads a number, a flag, or the text of an expression. Gives nothing if the field is absent or,
/// after reporting why, wrong.
std::optional<Expression> ReadExpression(const Field& field, ValueType type, Scope& scope,
                                         Subject subject = Subject::kOwnKind);
/// The same for text that is only a part of the field.
std::optional<Expression> ParseExpression(const std::string& text, ValueType type,
                                          const Field& field, Scope& scope,
                                          Subject subject = Subject::kOwnKind);

/// Reads a time, or a list of the shortest and the longest.
std::optional<Delay> ReadDelay(const Field& field, Scope& scope);

/// The words that expressions know by themselves, which a parameter cannot be called.
const std::vector<std::string>& ExpressionWords();

/// The words that begin a GroupQuery, when a bracket follows.
const std::vector<std::string>& GroupQueryWords();

/// Whether an expression could refer to `name`.
bool IsIdentifier(std::string_view name);

}  // namespace statecraft
