#include "shared/data/field.h"

#include <algorithm>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Type = Node::Type;

std::string Describe(const Node& node) {
  switch (node.type) {
    case Type::kFlag:
      return node.number != 0 ? "true" : "false";
    case Type::kNumber:
      return Format("{}", node.number);
    case Type::kText:
      return Format("\"{}\"", node.text.substr(0, 60));
    case Type::kList:
      return Format("a list of {}", node.children.size() + node.cells.size());
    case Type::kTable:
      return "a table";
    case Type::kNothing:
      break;
  }
  return "a value of another type";
}

// A number, bare or in quotes, that is followed by `unit`.
std::optional<double> Amount(const Node& node, std::string_view unit) {
  if (node.type == Type::kNumber && unit.empty()) return node.number;
  if (node.type != Type::kText) return std::nullopt;
  const std::string text = Fold(Trim(node.text));
  if (!text.ends_with(unit)) return std::nullopt;
  return ParseNumber(Trim(std::string_view(text).substr(0, text.size() - unit.size())));
}

std::optional<double> WrittenSeconds(const Node& node) {
  if (const auto milliseconds = Amount(node, "ms")) return *milliseconds / 1000;
  return Amount(node, "s");
}

}  // namespace

void Field::Expected(std::string_view what) const {
  Error(Format("{} must be {}, but is {}", name_.empty() ? "this" : "'" + name() + "'", what,
               node_ != nullptr ? Describe(*node_) : "missing"));
}

const Field& Field::Required() const {
  if (node_ == nullptr) Error(Format("'{}' is missing", name_));
  return *this;
}

Field Field::operator[](std::string_view key) const {
  if (const Node* member = Is(Type::kTable) ? node_->Find(key) : nullptr) {
    return {*member, *problems_};
  }
  Field absent = *this;
  absent.node_ = nullptr;
  absent.name_ = key;
  return absent;
}

std::vector<Field> Field::Members() const {
  std::vector<Field> members;
  if (Is(Type::kTable)) {
    for (const Node& member : node_->children) members.emplace_back(member, *problems_);
  } else if (node_ != nullptr) {
    Expected("a table");
  }
  return members;
}

std::vector<Field> Field::Items() const {
  if (node_ == nullptr) return {};
  if (!Is(Type::kList)) return {*this};
  std::vector<Field> items;
  items.reserve(node_->children.size());
  for (const Node& item : node_->children) items.emplace_back(item, *problems_).name_ = name_;
  return items;
}

bool Field::Flag(bool fallback) const {
  if (node_ == nullptr) return fallback;
  if (Is(Type::kFlag)) return node_->number != 0;
  const std::string text = Fold(Trim(node_->text));
  if (text == "true" || text == "false") return text == "true";
  if (const auto number = Amount(*node_, ""); number == 0 || number == 1) return number == 1;
  Expected("true or false");
  return fallback;
}

double Field::Within(std::optional<double> value, double fallback, Range range,
                     std::string_view what, std::string_view unit) const {
  if (value && *value >= range.least && *value <= range.most) return *value;
  Expected(value ? Format("from {}{} to {}{}", range.least, unit, range.most, unit)
                 : std::string(what));
  return fallback;
}

double Field::Number(double fallback, Range range) const {
  return node_ == nullptr ? fallback : Within(Amount(*node_, ""), fallback, range, "a number", "");
}

int64_t Field::LargeWhole(int fallback, Range range) const {
  const double number = Number(fallback, range);
  if (number == std::floor(number)) return static_cast<int64_t>(number);
  Expected("a whole number");
  return fallback;
}

std::string Field::Text(std::string_view fallback) const {
  if (Is(Type::kText)) return node_->text;
  if (node_ != nullptr) Expected("text in quotes");
  return std::string(fallback);
}

double Field::Seconds(double fallback, Range range) const {
  if (node_ == nullptr) return fallback;
  const std::optional<double> written = WrittenSeconds(*node_);
  return Within(written ? written : Amount(*node_, ""), fallback, range,
                R"(a time such as "0.5s" or "500ms")", "s");
}

std::optional<ClipTime> Field::Time() const {
  if (node_ == nullptr) return std::nullopt;
  std::optional<ClipTime> time;
  if (const auto percent = Amount(*node_, "%")) time = {*percent / 100, true};
  if (const auto seconds = WrittenSeconds(*node_)) time = {*seconds, false};
  if (Amount(*node_, "") == 0) time = ClipTime{};
  if (time && time->amount >= 0 && time->amount <= 86400) return time;
  // A bare 0.5 would be half the clip to a Unity user, and half a second to anyone else.
  Expected(R"(a share of the clip such as "50%" or a time such as "0.5s")");
  return std::nullopt;
}

Vec2 Field::Pair(Vec2 fallback, Range range) const {
  if (node_ == nullptr) return fallback;
  const std::vector<Field> items = Items();
  if (items.size() != 2) {
    Expected("a pair of numbers, [x, y]");
    return fallback;
  }
  return {static_cast<float>(items[0].Number(fallback.x, range)),
          static_cast<float>(items[1].Number(fallback.y, range))};
}

std::optional<size_t> Field::Choice(std::string_view what,
                                    std::span<const std::string> names) const {
  if (node_ == nullptr) return std::nullopt;
  if (!Is(Type::kText)) {
    Expected("a name in quotes");
    return std::nullopt;
  }
  const std::optional<size_t> index = FindName(names, Trim(node_->text));
  if (!index) Error(UnknownName(what, node_->text, names));
  return index;
}

Table::Table(const Field& field) : field_(field) {
  if (field && !field.Is(Type::kTable)) field.Expected("a table");
}

Field Table::operator[](std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) {
    asked_.emplace_back(key);
    field_.problems().known_keys().emplace(key);
  }
  return field_[key];
}

std::vector<Field> Table::Rest() const {
  if (!field_.Is(Type::kTable)) return {};
  std::vector<Field> rest = field_.Members();
  std::erase_if(rest, [&](const Field& member) {
    return std::ranges::find(asked_, member.node().key) != asked_.end();
  });
  return rest;
}

void Table::Reject(const Field& member) const {
  member.Error(UnknownName("key", member.name(), asked_));
}

void Table::Finish() const {
  for (const Field& member : Rest()) Reject(member);
}

}  // namespace statecraft
