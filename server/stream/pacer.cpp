#include "server/stream/pacer.h"

#include <cstdlib>
#include <utility>

#include "server/replication/snapshot_writer.h"

namespace statecraft {
namespace {

constexpr int32_t kSnapshotsPerSecond = kStepsPerSecond / kStepsPerSnapshot;
// A window lasts until it has enough samples for the least of them to see through jitter.
constexpr int kShortestWindow = 8;
constexpr int kLongestWindow = 30;
constexpr int kEnoughSamples = 7;
constexpr int kWindowsPerStretch = 60;
constexpr int kQueueSteps = 6;
constexpr int kHeavyLoss = 25;
constexpr int32_t kHeaders = 48;
// A slow link gets fewer snapshots, and not ones that are mostly header.
constexpr int32_t kLeastBudget = 256;

// The most credit that is saved up, as a fraction of a second.
constexpr int32_t kBurstsPerSecond = 8;

// With no queue the rate grows each window by a share that rises with each clear window, up to a
// limit, and by a few bytes, so that a very low rate gets anywhere.
constexpr double kGrowthPerClearWindow = 0.01;
constexpr int kMostClearWindows = 25;
constexpr double kLeastGrowthBytes = 50;
// Below what the link last carried, it grows by this factor.
constexpr double kRecoveryFactor = 1.5;
// A cut leaves this share of what the link carried, so that the queue drains.
constexpr double kBackOff = 0.8;
// A window with few samples needs a queue this many times as long to be believed.
constexpr int kDoubtFactor = 3;
// Delays are in whole steps, so a change of this much may be only rounding.
constexpr int kRoundingSteps = 1;
// Under heavy loss it sends what arrived and this much more, in per cent of what it sent.
constexpr int kLossHeadroomPercent = 10;
// After so many cuts that have not moved the delay, it is no queue: the path has got longer.
constexpr int kMostVainCuts = 6;

}  // namespace

size_t Pacer::NextBudget() {
  const int window = samples_ >= kEnoughSamples ? kShortestWindow : kLongestWindow;
  if (std::cmp_greater_equal(++ticks_, window)) Review();
  const auto rate = static_cast<int32_t>(rate_);
  credit_ = std::min(credit_ + rate / kSnapshotsPerSecond, rate / kBurstsPerSecond);
  if (credit_ <= 0) return 0;
  return std::clamp<int32_t>(credit_ - kOverhead, kLeastBudget, SnapshotWriter::kBudgetBytes);
}

void Pacer::OnSent(size_t bytes) {
  credit_ -= static_cast<int32_t>(bytes) + kHeaders;
  sent_ += bytes + kHeaders;
}

// Ends a window. Say it sent 20,000 bytes a second for 16 steps, and the least delay rose from 10
// steps to 14 over a base of 4. That is a queue, and it grew by 4 steps: the link took 20 steps to
// carry 16 steps' worth, which is 16,000 bytes a second. The rate falls to 0.8 of that. Once the
// queue has gone, it returns to that figure at once if it is lower, and climbs from there by 1%,
// 2%, 3%...
void Pacer::Review() {
  const double steps = std::exchange(ticks_, 0) * kStepsPerSnapshot;
  const double sent = std::exchange(sent_, 0) * (kStepsPerSecond / steps);
  const int delay = std::exchange(least_delay_, kUnknown);
  const int samples = std::exchange(samples_, 0);
  // An outage says nothing of the rate that will work after it.
  if (samples == 0) return;
  const int growth = last_delay_ == kUnknown ? 0 : delay - last_delay_;
  last_delay_ = delay;
  if (++windows_ == kWindowsPerStretch) {
    windows_ = 0;
    base_before_ = std::exchange(base_now_, kUnknown);
  }
  base_now_ = std::min(base_now_, last_delay_);

  const bool queued = delay - std::min(base_now_, base_before_) >
                      (samples >= kEnoughSamples ? 1 : kDoubtFactor) * kQueueSteps;
  double rate = rate_;
  if (!queued) {
    // Quickly back to near what the link carried, and from there slowly at first.
    clear_windows_ = std::min(clear_windows_ + 1, kMostClearWindows);
    rate = std::max(rate * (1 + kGrowthPerClearWindow * clear_windows_) + kLeastGrowthBytes,
                    std::min(rate * kRecoveryFactor, kBackOff * carried_));
  } else if (growth >= -kRoundingSteps) {
    // A queue that grows shows how much of what was sent the link has carried.
    const double carried = sent * steps / (steps + std::max(growth, 0));
    if (std::exchange(clear_windows_, 0) > 0) carried_ = static_cast<uint32_t>(carried);
    rate = kBackOff * std::min(rate, carried);
  }
  if (loss_percent_ > kHeavyLoss && sent > kSlowestForLoss) {
    rate =
        std::min(rate, std::max<double>(sent * (100 + kLossHeadroomPercent - loss_percent_) / 100,
                                        kSlowestForLoss));
    clear_windows_ = 0;
    carried_ = 0;
  }
  rate_ = static_cast<uint32_t>(std::clamp<double>(rate, std::min(kSlowest, most_), most_));

  vain_cuts_ =
      queued && std::abs(growth) <= kRoundingSteps && loss_percent_ == 0 ? vain_cuts_ + 1 : 0;
  if (vain_cuts_ == kMostVainCuts) base_now_ = base_before_ = last_delay_;
}

}  // namespace statecraft
