#pragma once

#include <map>
#include <string>

#include "client/load/histogram.h"

namespace statecraft {

/// What some bots measured.
struct Tally {
  uint64_t joined = 0;
  /// Bots that could not join or were dropped, by the message.
  std::map<std::string, uint64_t> failures;
  /// Bots that were still playing at the end.
  uint64_t connected = 0;
  /// Summed over bots, from each one's first snapshot.
  double played_seconds = 0;
  uint64_t snapshots = 0;
  /// UDP payloads.
  uint64_t bytes_down = 0;
  uint64_t bytes_up = 0;
  /// From when an input packet was due to be sent until a snapshot showed all of it applied.
  Histogram latency;
  /// How late the generator gave each bot its turn.
  Histogram lateness;

  void Merge(const Tally& other);
  uint64_t failed() const;
};

}  // namespace statecraft
