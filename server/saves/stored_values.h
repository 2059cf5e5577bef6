// Saved text and tables are stored as JSON, as ToJson writes it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string_view>

#include "shared/base/value.h"

namespace statecraft {

/// These give nothing unless it is what a parameter can hold. A flag is kept as a number.
std::optional<Value> ValueFromJson(const nlohmann::ordered_json& json);
std::optional<Value> ParseStoredValue(std::string_view json);

}  // namespace statecraft
