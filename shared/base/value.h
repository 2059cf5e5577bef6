#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace statecraft {

/// What a parameter, a message or a game's data holds. It never changes, and copies are cheap.
class Value {
 public:
  enum class Type : uint8_t { kNumber, kFlag, kText, kList, kTable };
  using Member = std::pair<std::string, Value>;

  /// Limits on what a parameter or a message can hold.
  static constexpr size_t kLongestText = 4096;
  static constexpr size_t kMostBytes = 64 << 10;
  static constexpr size_t kDeepest = 16;
  /// What `bytes` counts for each value, beside its text and its keys.
  static constexpr size_t kBytesEach = 8;

  // NOLINTNEXTLINE(google-explicit-constructor): most values are numbers
  Value(double number = 0) : number_(number) {}
  static Value Flag(bool flag);
  static Value Text(std::string text);
  /// An empty list is an empty table, as Lua cannot tell them apart.
  static Value List(std::vector<Value> items);
  /// In any order. Of members with the same key, the first counts.
  static Value Table(std::vector<Member> members);

  Type type() const { return type_; }
  bool is_scalar() const { return type_ == Type::kNumber || type_ == Type::kFlag; }
  bool has_items() const { return type_ == Type::kList || type_ == Type::kTable; }
  /// A flag is 0 or 1. Text, lists and tables give a hash of their content, so whatever watches
  /// numbers for changes can watch these too.
  double number() const { return number_; }
  /// These three are empty for the types that have none. A table's are in the order of its keys.
  const std::string& text() const;
  std::span<const Value> items() const;
  std::span<const std::string> keys() const;
  const Value* Find(std::string_view key) const;

  size_t bytes() const;
  size_t depth() const;
  /// Whether it is within the limits, with finite numbers and only IsPlainLines text.
  bool IsSound() const;

  bool operator==(const Value& other) const;
  std::partial_ordering operator<=>(const Value& other) const;

 private:
  struct Body;
  Value(Type type, Body body);

  Type type_ = Type::kNumber;
  double number_ = 0;
  std::shared_ptr<const Body> body_;
};

std::string ToJson(const Value& value);
/// Text as it is, and anything else as JSON.
std::string ToText(const Value& value);

}  // namespace statecraft
