#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/load/histogram.h"

namespace statecraft {

/// What some bots measured over some time.
struct Tally {
  uint64_t joined = 0;
  /// Bots that could not join or were dropped, by the message.
  std::map<std::string, uint64_t> failures;
  /// Summed over the bots that were playing.
  double played_seconds = 0;
  uint64_t snapshots = 0;
  /// UDP payloads.
  uint64_t bytes_down = 0;
  uint64_t bytes_up = 0;

  /// From when an input packet was due to be sent until a snapshot showed all of it applied.
  Histogram latency;
  /// Between one snapshot and the next.
  Histogram gaps;
  /// How late the server began its steps, by its own account.
  Histogram step_lateness;
  /// From a bot's first hello to its first snapshot.
  Histogram join_time;
  /// How late the generator gave each bot its turn.
  Histogram generator_lateness;

  void Merge(const Tally& other);
  uint64_t failed() const;
  double PerPlayerSecond(uint64_t total) const {
    return played_seconds > 0 ? static_cast<double>(total) / played_seconds : 0;
  }
};

/// Each histogram of a Tally, with its key in the JSON.
inline constexpr std::array<std::pair<const char*, Histogram Tally::*>, 5> kHistograms = {
    {{"latency_ms", &Tally::latency},
     {"snapshot_gap_ms", &Tally::gaps},
     {"step_lateness_ms", &Tally::step_lateness},
     {"join_ms", &Tally::join_time},
     {"generator_lateness_ms", &Tally::generator_lateness}}};

/// The outcome of a load test, from one machine or several.
struct Results {
  std::string server;
  /// In seconds since 1970, so that the runs of several machines can be laid side by side.
  double started_at = 0;
  double interval_seconds = 1;
  std::vector<Tally> intervals;
  /// Bots that were still playing at the end.
  uint64_t connected = 0;
  /// Why the figures say more about a generator than the server. Empty if they do not.
  std::vector<std::string> invalid_because;
  /// The largest load that held, if that was searched for.
  std::optional<uint32_t> capacity;
  /// Why the search went no further.
  std::string capacity_limit;

  /// Of the intervals from `first` up to `end`.
  Tally Total(size_t first = 0, size_t end = SIZE_MAX) const;
  /// Adds a run that went on at the same time.
  void Merge(const Results& other);
};

/// Why a generator with this tally cannot be trusted, if it cannot.
std::optional<std::string> WhyInvalid(const Tally& tally);

}  // namespace statecraft
