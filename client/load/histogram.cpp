#include "client/load/histogram.h"

#include <algorithm>
#include <bit>

namespace statecraft {
namespace {

// A bucket keeps the top seven bits of a count of microseconds.
constexpr size_t kPerDoubling = 64;

size_t BucketOf(uint64_t us) {
  const size_t dropped = std::max<size_t>(std::bit_width(us), 7) - 7;
  return dropped * kPerDoubling + (us >> dropped);
}

uint64_t TopOf(size_t bucket) {
  const size_t dropped = std::max<size_t>(bucket / kPerDoubling, 1) - 1;
  return ((bucket - dropped * kPerDoubling + 1) << dropped) - 1;
}

}  // namespace

void Histogram::Add(Duration duration, uint64_t times) {
  const uint64_t us =
      std::max<int64_t>(std::chrono::duration_cast<std::chrono::microseconds>(duration).count(), 0);
  const size_t bucket = BucketOf(us);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  buckets_[bucket] += times;
  count_ += times;
  max_us_ = std::max(max_us_, us);
}

void Histogram::Merge(const Histogram& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (size_t i = 0; i < other.buckets_.size(); ++i) buckets_[i] += other.buckets_[i];
  count_ += other.count_;
  max_us_ = std::max(max_us_, other.max_us_);
}

std::vector<std::pair<uint64_t, uint64_t>> Histogram::Samples() const {
  std::vector<std::pair<uint64_t, uint64_t>> samples;
  for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    if (buckets_[bucket] > 0)
      samples.emplace_back(std::min(TopOf(bucket), max_us_), buckets_[bucket]);
  }
  return samples;
}

double Histogram::PercentileMs(double share) const {
  uint64_t seen = 0;
  for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen > 0 && static_cast<double>(seen) >= share * static_cast<double>(count_)) {
      return static_cast<double>(std::min(TopOf(bucket), max_us_)) / 1000;
    }
  }
  return 0;
}

}  // namespace statecraft
