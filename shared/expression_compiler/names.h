#pragma once

#include <optional>
#include <string>

#include "shared/expression_compiler/scope.h"
#include "shared/expression_compiler/tokens.h"

namespace statecraft {

/// Says what the names in an expression stand for. Throws SyntaxError.
class Names {
 public:
  /// A `foreign` expression is about entities of any kind, and finds their parameters and states by
  /// name. Those that an entity lacks are 0 and false.
  Names(Scope& scope, Place place, bool foreign)
      : scope_(scope), place_(place), foreign_(foreign) {}

  /// For an expression about the members of a group or, without one, about any character.
  Names About(std::optional<size_t> group) const;
  size_t Group(std::string_view name) const;

  /// Takes a name, with its argument if it needs one.
  Expression::Mention Resolve(Tokens& tokens) const;
  Expression::Mention Add(GroupQuery query, ValueType type) const;

 private:
  size_t IndexOf(std::string_view argument, std::string_view sort) const;
  std::optional<Expression::Mention> ResolveWord(const std::string& name, Tokens& tokens) const;
  std::optional<Expression::Mention> ResolveParameter(const std::string& name) const;
  int FindAnyState(std::string_view name) const;
  int NoteUse(bool is_state, size_t index) const;
  std::vector<std::string> KnownNames() const;

  Scope& scope_;
  Place place_;
  bool foreign_;
  std::optional<size_t> group_;
};

}  // namespace statecraft
