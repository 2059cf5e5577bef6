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

}  // namespace

size_t Pacer::NextBudget() {
  if (++ticks_ >= (samples_ >= kEnoughSamples ? kShortestWindow : kLongestWindow)) Review();
  const auto rate = static_cast<int32_t>(rate_);
  credit_ = std::min(credit_ + rate / kSnapshotsPerSecond, rate / 8);
  if (credit_ <= 0) return 0;
  return std::clamp<int32_t>(credit_ - kOverhead, kLeastBudget, SnapshotWriter::kBudgetBytes);
}

void Pacer::OnSent(size_t bytes) {
  credit_ -= static_cast<int32_t>(bytes) + kHeaders;
  sent_ += bytes + kHeaders;
}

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

  const bool queued =
      delay - std::min(base_now_, base_before_) > (samples >= kEnoughSamples ? 1 : 3) * kQueueSteps;
  double rate = rate_;
  if (!queued) {
    // Quickly back to near what the link carried, and from there slowly at first.
    clear_windows_ = std::min(clear_windows_ + 1, 25);
    rate = std::max(rate * (1 + 0.01 * clear_windows_) + 50, std::min(rate * 1.5, 0.8 * carried_));
  } else if (growth >= -1) {
    // A queue that grows shows how much of what was sent the link has carried.
    const double carried = sent * steps / (steps + std::max(growth, 0));
    if (std::exchange(clear_windows_, 0) > 0) carried_ = static_cast<uint32_t>(carried);
    rate = 0.8 * std::min(rate, carried);
  }
  if (loss_percent_ > kHeavyLoss && sent > kSlowestForLoss) {
    rate = std::min(rate, std::max<double>(sent * (110 - loss_percent_) / 100, kSlowestForLoss));
    clear_windows_ = 0;
    carried_ = 0;
  }
  rate_ = static_cast<uint32_t>(std::clamp<double>(rate, std::min(kSlowest, most_), most_));

  // Then it is no queue: the path has got longer.
  vain_cuts_ = queued && std::abs(growth) <= 1 && loss_percent_ == 0 ? vain_cuts_ + 1 : 0;
  if (vain_cuts_ == 6) base_now_ = base_before_ = last_delay_;
}

}  // namespace statecraft
