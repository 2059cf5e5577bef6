#pragma once

#include <cstdint>
#include <vector>

#include "shared/motion/steps.h"

namespace statecraft {

/// Counts durations in buckets that are under 2% wide, so that it can be merged and never grows
/// with the number of samples.
class Histogram {
 public:
  void Add(Duration duration, uint64_t times = 1);
  void Merge(const Histogram& other);

  uint64_t count() const { return count_; }
  /// The duration that `share` of the samples do not exceed, in ms. 0 if there are none.
  double PercentileMs(double share) const;
  /// Microseconds and their counts, from which Add makes the same histogram.
  std::vector<std::pair<uint64_t, uint64_t>> Samples() const;
  double max_ms() const { return static_cast<double>(max_us_) / 1000; }

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  uint64_t max_us_ = 0;
};

}  // namespace statecraft
