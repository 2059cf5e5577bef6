// Values on the wire and in recordings.
#pragma once

#include <optional>

#include "shared/base/named_values.h"

namespace statecraft {
namespace wire {
class Datum;
}

void Encode(const Value& value, wire::Datum& out);
/// Nothing unless it is sound.
std::optional<Value> Decode(const wire::Datum& datum);

/// Into two of protobuf's maps: one of numbers, and one of text and tables.
template <typename Numbers, typename Contents>
void Encode(const NamedValues& values, Numbers& numbers, Contents& contents) {
  for (const auto& [name, value] : values) {
    if (value.is_scalar()) {
      numbers[name] = value.number();
    } else {
      Encode(value, contents[name]);
    }
  }
}

}  // namespace statecraft
