#include "shared/base/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "shared/base/format.h"
#include "shared/base/random.h"
#include "shared/base/text.h"

namespace statecraft {

struct Value::Body {
  std::string text;
  std::vector<std::string> keys;
  std::vector<Value> items;
  size_t bytes = kBytesEach;
  size_t depth = 0;
};

namespace {

uint64_t MixText(uint64_t hash, std::string_view text) {
  for (const char byte : text) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return Mix(hash, text.size());
}

void AppendQuoted(std::string_view text, std::string& json) {
  json += '"';
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') json += '\\';
    if (static_cast<uint8_t>(byte) >= ' ') {
      json += byte;
    } else {
      json += byte == '\n' ? "\\n" : Format("\\u{:04x}", static_cast<int>(byte));
    }
  }
  json += '"';
}

void AppendJson(const Value& value, std::string& json) {
  using enum Value::Type;
  if (value.type() == kText) return AppendQuoted(value.text(), json);
  if (value.is_scalar()) {
    json +=
        value.type() == kFlag ? Format("{}", value.number() != 0) : Format("{}", value.number());
    return;
  }
  json += value.type() == kList ? '[' : '{';
  for (size_t i = 0; i < value.items().size(); ++i) {
    if (i > 0) json += ',';
    if (value.type() == kTable) {
      AppendQuoted(value.keys()[i], json);
      json += ':';
    }
    AppendJson(value.items()[i], json);
  }
  json += value.type() == kList ? ']' : '}';
}

}  // namespace

// Recordings depend on this hash, through the room's.
Value::Value(Type type, Body body) : type_(type) {
  uint64_t hash = MixText(std::to_underlying(type), body.text);
  body.bytes += body.text.size();
  for (const std::string& key : body.keys) {
    hash = MixText(hash, key);
    body.bytes += key.size();
  }
  for (const Value& item : body.items) {
    hash = Mix(Mix(hash, std::to_underlying(item.type_)), std::bit_cast<uint64_t>(item.number_));
    body.bytes += item.bytes();
    body.depth = std::max(body.depth, item.depth() + 1);
  }
  number_ = static_cast<double>(hash >> 15);
  body_ = std::make_shared<const Body>(std::move(body));
}

Value Value::Flag(bool flag) {
  Value value(flag ? 1 : 0);
  value.type_ = Type::kFlag;
  return value;
}

Value Value::Text(std::string text) { return {Type::kText, {.text = std::move(text)}}; }

Value Value::List(std::vector<Value> items) {
  const Type type = items.empty() ? Type::kTable : Type::kList;
  return {type, {.items = std::move(items)}};
}

Value Value::Table(std::vector<Member> members) {
  std::ranges::stable_sort(members, {}, &Member::first);
  Body body;
  for (auto& [key, value] : members) {
    if (!body.keys.empty() && body.keys.back() == key) continue;
    body.keys.push_back(std::move(key));
    body.items.push_back(std::move(value));
  }
  return {Type::kTable, std::move(body)};
}

const std::string& Value::text() const {
  static const std::string none;
  return body_ ? body_->text : none;
}

std::span<const Value> Value::items() const {
  return body_ ? std::span(body_->items) : std::span<const Value>();
}

std::span<const std::string> Value::keys() const {
  return body_ ? std::span(body_->keys) : std::span<const std::string>();
}

const Value* Value::Find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(keys(), key, std::less<>());
  return found != keys().end() && *found == key ? &items()[found - keys().begin()] : nullptr;
}

size_t Value::bytes() const { return body_ ? body_->bytes : kBytesEach; }

size_t Value::depth() const { return body_ ? body_->depth : 0; }

bool Value::IsSound() const {
  return bytes() <= kMostBytes && depth() <= kDeepest && std::isfinite(number_) &&
         text().size() <= kLongestText && IsPlainLines(text()) &&
         std::ranges::all_of(keys(), IsPlainText) && std::ranges::all_of(items(), &Value::IsSound);
}

bool Value::operator==(const Value& other) const {
  if (type_ != other.type_ || number_ != other.number_) return false;
  return body_ == other.body_ ||
         (text() == other.text() && std::ranges::equal(keys(), other.keys()) &&
          std::ranges::equal(items(), other.items()));
}

std::partial_ordering Value::operator<=>(const Value& other) const {
  return std::pair(type_, number_) <=> std::pair(other.type_, other.number_);
}

std::string ToJson(const Value& value) {
  std::string json;
  AppendJson(value, json);
  return json;
}

std::string ToText(const Value& value) {
  return value.type() == Value::Type::kText ? value.text() : ToJson(value);
}

}  // namespace statecraft
