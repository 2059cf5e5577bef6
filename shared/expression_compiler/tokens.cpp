#include "shared/expression_compiler/tokens.h"

#include <algorithm>
#include <cctype>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/machine/expression.h"

namespace statecraft {

bool IsNameCharacter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || std::isalnum(byte) != 0 || c == '_';
}

bool Tokens::AtNumber() const {
  return !done() && (std::isdigit(static_cast<unsigned char>(left_[0])) != 0 || left_[0] == '.');
}

bool Tokens::Take(std::string_view token) {
  const bool word = IsNameCharacter(token[0]);
  const std::string_view next = word ? PeekName() : left_.substr(0, token.size());
  if ((word ? Fold(next) : next) != token) return false;
  Skip(next.size());
  return true;
}

void Tokens::Expect(std::string_view token) {
  if (!Take(token)) Expected(Format("'{}'", token));
}

double Tokens::TakeNumber() {
  const std::string_view digits = left_.substr(0, left_.find_first_not_of("0123456789."));
  const std::optional<double> number = ParseNumber(digits);
  if (!number || *number > kLargestValue) Expected("a number");
  const bool percent = left_.substr(digits.size()).starts_with('%');
  Skip(digits.size() + (percent ? 1 : 0));
  if (percent) return *number / 100;
  if (Take("ms")) return *number / 1000;
  if (!Take("s")) Take("m");
  return *number;
}

std::string Tokens::TakeName() {
  std::string name(PeekName());
  Skip(name.size());
  return name;
}

std::string Tokens::TakeArgument() {
  std::string argument = TakeUntil(")");
  Expect(")");
  return argument;
}

std::string Tokens::TakeUntil(std::string_view ends) {
  const std::string_view inside = left_.substr(0, left_.find_first_of(ends));
  Skip(inside.size());
  std::string_view name = Trim(inside);
  if (name.size() >= 2 && name.front() == name.back() && (name[0] == '\'' || name[0] == '"')) {
    name = name.substr(1, name.size() - 2);
  }
  return std::string(name);
}

void Tokens::Expected(std::string_view what) const {
  throw SyntaxError(done() ? Format("expected {} at the end", what)
                           : Format("expected {} at '{}'", what, left_.substr(0, 20)));
}

std::string_view Tokens::PeekName() const {
  return {left_.begin(), std::ranges::find_if_not(left_, IsNameCharacter)};
}

void Tokens::Skip(size_t size) {
  left_.remove_prefix(size);
  SkipSpace();
}

void Tokens::SkipSpace() { left_ = Trim(left_); }

}  // namespace statecraft
