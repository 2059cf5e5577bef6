#pragma once

#include <optional>
#include <string>

#include "client/load/scenario.h"

namespace statecraft {

/// Raises the load level by level, and judges each once it has settled. Intervals must be 1 s.
class CapacitySearch {
 public:
  /// Each level has about a tenth more players than the last, up to `most_players`. Thresholds that
  /// are not set get values that a player would notice.
  CapacitySearch(uint32_t most_players, double joins_per_second, Thresholds thresholds);

  const std::vector<LoadStage>& stages() const { return stages_; }

  /// Judges the levels that have finished. False once one has not held.
  bool Judge(const Results& results);

  /// The largest load that held.
  uint32_t capacity() const { return capacity_; }
  /// Why it went no further, in words.
  const std::string& limit() const { return limit_; }
  /// How many intervals belong to the levels that held.
  size_t held_intervals() const { return judged_; }

 private:
  Thresholds thresholds_;
  std::vector<LoadStage> stages_;
  size_t level_ = 0;
  size_t judged_ = 0;
  uint32_t capacity_ = 0;
  bool broke_ = false;
  std::string limit_ = "the search was stopped";
};

}  // namespace statecraft
