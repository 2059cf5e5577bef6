#pragma once

#include <string>
#include <vector>

#include "server/host/directory.h"

namespace statecraft {

/// What a server cannot keep up with, as the log, the metrics and /readyz tell it.
struct Overload {
  /// So that clients, who name the rooms, cannot swell the metrics.
  static constexpr size_t kMostNamed = 10;

  explicit Overload(const Directory& directory);

  /// Why the server takes no new rooms; empty if it does.
  std::string shortage;
  size_t slowed_count = 0;
  /// The costliest of the rooms that are losing time, and the costliest first.
  std::vector<RoomListing> slowed;
};

}  // namespace statecraft
