#include "client/load/tally.h"

namespace statecraft {

void Tally::Merge(const Tally& other) {
  joined += other.joined;
  for (const auto& [why, count] : other.failures) failures[why] += count;
  connected += other.connected;
  played_seconds += other.played_seconds;
  snapshots += other.snapshots;
  bytes_down += other.bytes_down;
  bytes_up += other.bytes_up;
  latency.Merge(other.latency);
  lateness.Merge(other.lateness);
}

uint64_t Tally::failed() const {
  uint64_t total = 0;
  for (const auto& [why, count] : failures) total += count;
  return total;
}

}  // namespace statecraft
