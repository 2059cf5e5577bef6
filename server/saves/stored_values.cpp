#include "server/saves/stored_values.h"

#include <nlohmann/json.hpp>

#include <utility>

#include "shared/base/text.h"

namespace statecraft {

namespace {

// Clears `sound` if there is a null, or if it is nested too deep.
Value Converted(const nlohmann::ordered_json& json, size_t depth, bool& sound) {
  if (json.is_number()) return json.get<double>();
  if (json.is_boolean()) return Value::Flag(json.get<bool>());
  if (json.is_string()) return Value::Text(json.get<std::string>());
  sound = sound && json.is_structured() && depth <= Value::kDeepest;
  if (!sound) return {};
  std::vector<Value> items;
  std::vector<Value::Member> members;
  for (const auto& [key, item] : json.items()) {
    if (json.is_array()) {
      items.push_back(Converted(item, depth + 1, sound));
    } else {
      members.emplace_back(key, Converted(item, depth + 1, sound));
    }
  }
  return json.is_array() ? Value::List(std::move(items)) : Value::Table(std::move(members));
}

}  // namespace

std::optional<Value> ValueFromJson(const nlohmann::ordered_json& json) {
  bool sound = true;
  const Value value = Converted(json, 0, sound);
  if (!sound || !value.IsSound()) return std::nullopt;
  return value.is_scalar() ? value.number() : value;
}

std::optional<Value> ParseStoredValue(std::string_view json) {
  if (const std::optional<double> number = ParseNumber(json)) return *number;
  bool too_deep = false;
  // Copying what is nested recurses.
  const auto shallow = [&](int depth, nlohmann::ordered_json::parse_event_t /*event*/,
                           nlohmann::ordered_json& /*parsed*/) {
    too_deep = too_deep || std::cmp_greater(depth, Value::kDeepest);
    return !too_deep;
  };
  const auto parsed = nlohmann::ordered_json::parse(json, shallow, false);
  return too_deep ? std::nullopt : ValueFromJson(parsed);
}

}  // namespace statecraft
