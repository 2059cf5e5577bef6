#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace statecraft {

/// A mistake in an expression.
struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool IsNameCharacter(char c);

/// Walks the text of an expression. Throws SyntaxError.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : left_(text) { SkipSpace(); }

  bool done() const { return left_.empty(); }
  std::string_view left() const { return left_; }
  bool AtNumber() const;
  bool AtName() const { return !done() && IsNameCharacter(left_[0]) && !AtNumber(); }

  /// Takes a symbol, or a whole word in any letter case, if it is next.
  bool Take(std::string_view token);
  void Expect(std::string_view token);
  /// With its unit applied: s, ms, m or %.
  double TakeNumber();
  std::string TakeName();
  /// The text up to the next closing bracket, which is taken too.
  std::string TakeArgument();
  /// The text up to any of these characters, without quotes round it.
  std::string TakeUntil(std::string_view ends);

  /// Says that `what` should have come next.
  [[noreturn]] void Expected(std::string_view what) const;

 private:
  std::string_view PeekName() const;
  void Skip(size_t size);
  void SkipSpace();

  std::string_view left_;
};

}  // namespace statecraft
