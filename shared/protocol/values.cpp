#include "shared/protocol/values.h"

#include "proto/value.pb.h"

namespace statecraft {

namespace {

Value Unpacked(const wire::Datum& datum) {
  if (datum.has_number()) return datum.number();
  if (datum.has_flag()) return Value::Flag(datum.flag());
  if (datum.has_text()) return Value::Text(datum.text());
  std::vector<Value> items;
  for (const wire::Datum& item : datum.items()) items.push_back(Unpacked(item));
  if (datum.keys_size() != datum.items_size()) return Value::List(std::move(items));
  std::vector<Value::Member> members;
  members.reserve(items.size());
  for (int i = 0; i < datum.keys_size(); ++i) members.emplace_back(datum.keys(i), items[i]);
  return Value::Table(std::move(members));
}

}  // namespace

void Encode(const Value& value, wire::Datum& out) {
  if (value.type() == Value::Type::kNumber) out.set_number(value.number());
  if (value.type() == Value::Type::kFlag) out.set_flag(value.number() != 0);
  if (value.type() == Value::Type::kText) out.set_text(value.text());
  for (const std::string& key : value.keys()) out.add_keys(key);
  for (const Value& item : value.items()) Encode(item, *out.add_items());
}

std::optional<Value> Decode(const wire::Datum& datum) {
  const Value value = Unpacked(datum);
  return value.IsSound() ? std::optional(value) : std::nullopt;
}

}  // namespace statecraft
