#include "client/replica/draw_clocks.h"

#include <algorithm>

namespace statecraft {
namespace {

// A longer silence is a stall, and says nothing about the link's usual jitter.
constexpr double kStallSteps = 18;
constexpr double kLongestDelaySteps = 30;
constexpr double kMostPaceChange = 0.1;
constexpr double kOwnMarginSteps = 0.25;
constexpr double kOthersMarginSteps = 1;

}  // namespace

void DrawClocks::OnSnapshot(uint32_t step, Time now) {
  const bool first = !start_;
  if (first) start_ = now;
  const double local = StepsAt(now);
  const double on_time = static_cast<double>(step) - kStepsPerSnapshot - local;
  if (first || local - arrived_at_ > kStallSteps || std::abs(on_time - mean_) > kLongestDelaySteps)
    resumed_at_ = local;
  // The burst of snapshots that ends a stall is part of it.
  if (local - resumed_at_ < 1) {
    const double spread = mean_ - lowest_;
    mean_ = on_time;
    lowest_ = mean_ - spread;
  } else {
    const double offset = std::max(newest_ - local, on_time - kStallSteps);
    mean_ += (offset - mean_) / 16;
    deviation_ += (std::abs(offset - mean_) - deviation_) / 16;
    // It falls at once, and recovers over a few seconds, but fast enough to follow a drifting
    // clock.
    lowest_ = std::min({offset, mean_, lowest_ + (mean_ - lowest_) / 64 + 0.01});
  }
  if (first) own_ = others_ = std::max(0.0, on_time - kOthersMarginSteps);
  newest_ = step;
  arrived_at_ = local;
}

double DrawClocks::Follow(double clock, double elapsed, double wanted) const {
  const double error = wanted - (clock + elapsed);
  const double most = kMostPaceChange * elapsed;
  const double next = error > kStallSteps
                          ? wanted
                          : clock + elapsed + std::clamp(error * elapsed / 15, -most, most);
  const double newest = newest_;
  return std::clamp(std::max(next, newest - kLongestDelaySteps), clock, std::max(clock, newest));
}

void DrawClocks::Advance(Time now) {
  if (!start_) return;
  const double local = std::max(StepsAt(now), advanced_at_);
  const double elapsed = local - advanced_at_;
  advanced_at_ = local;
  others_ = Follow(others_, elapsed,
                   local + std::min(lowest_, mean_ - 3 * deviation_) - kOthersMarginSteps);
  own_ = std::max(others_, Follow(own_, elapsed, local + mean_ - 2 * deviation_ - kOwnMarginSteps));
}

}  // namespace statecraft
