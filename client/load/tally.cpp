#include "client/load/tally.h"

#include <algorithm>
#include <cmath>

#include "shared/base/format.h"

namespace statecraft {

void Tally::Merge(const Tally& other) {
  joined += other.joined;
  for (const auto& [why, count] : other.failures) failures[why] += count;
  played_seconds += other.played_seconds;
  snapshots += other.snapshots;
  bytes_down += other.bytes_down;
  bytes_up += other.bytes_up;
  for (const auto& [key, histogram] : kHistograms) (this->*histogram).Merge(other.*histogram);
}

uint64_t Tally::failed() const {
  uint64_t total = 0;
  for (const auto& [why, count] : failures) total += count;
  return total;
}

Tally Results::Total(size_t first, size_t end) const {
  Tally total;
  for (size_t i = first; i < std::min(end, intervals.size()); ++i) total.Merge(intervals[i]);
  return total;
}

void Results::Merge(const Results& other) {
  // Runs that are far apart get wider intervals, and not a great many.
  constexpr double kMostRecorded = 2000;
  const auto end_of = [](const Results& it) {
    return it.started_at + it.interval_seconds * static_cast<double>(it.intervals.size());
  };
  const double start = std::min(started_at, other.started_at);
  const double span = std::max(end_of(*this), end_of(other)) - start;
  const double width =
      std::max({interval_seconds, other.interval_seconds, std::ceil(span / kMostRecorded)});
  std::vector<Tally> merged;
  for (const Results* run : {static_cast<const Results*>(this), &other}) {
    for (size_t i = 0; i < run->intervals.size(); ++i) {
      const auto index = static_cast<size_t>(
          (run->started_at - start + (static_cast<double>(i) + 0.5) * run->interval_seconds) /
          width);
      merged.resize(std::max(merged.size(), index + 1));
      merged[index].Merge(run->intervals[i]);
    }
  }
  intervals = std::move(merged);
  started_at = start;
  interval_seconds = width;
  connected += other.connected;
  invalid_because.insert(invalid_because.end(), other.invalid_because.begin(),
                         other.invalid_because.end());
  capacity.reset();
  if (server != other.server) server += ", " + other.server;
}

std::optional<std::string> WhyInvalid(const Tally& tally) {
  constexpr double kMostLatenessMs = 10;
  const double late_ms = tally.generator_lateness.PercentileMs(0.99);
  if (late_ms > kMostLatenessMs) {
    return Format(
        "the generator could not keep its schedule (1% of turns were {:.0f} ms late or more); "
        "use fewer players, more cores or more machines",
        late_ms);
  }
  if (tally.snapshots == 0) return "no bot played, so nothing was measured";
  return std::nullopt;
}

}  // namespace statecraft
