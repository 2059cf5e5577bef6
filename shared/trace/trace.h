#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/motion/segment.h"

namespace statecraft {

/// A line of a trace: an entity appeared or entered a state.
struct TraceLine {
  uint32_t step = 0;
  uint32_t entity = 0;
  std::string_view kind;
  bool self = false;
  /// Empty for the first layer.
  std::string_view layer;
  std::string_view state;
  std::string_view clip;
  uint32_t since = 0;
  Position feet{};
  int32_t hp = 0;
  int32_t score = 0;
  std::string_view team;
  /// A player's name.
  std::string_view name;
  /// The shared parameters that have changed from their first values, but for cooldowns.
  std::vector<std::pair<std::string_view, double>> params;
  /// Which transition led here, and on what values.
  std::string_view why;
};

/// One JSON object, without a line end. The height, `score`, `layer`, `name`, `params` and `why`
/// are left out if empty.
std::string ToJson(const TraceLine& line);

}  // namespace statecraft
