#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace statecraft {

/// Decides how much one client's snapshots may take. It counts time in snapshots, and bytes with
/// their IP and UDP headers.
///
/// A full link shows as delay, which it answers at once. Loss says less, as a radio loses packets
/// whatever is sent: only heavy loss slows it, and only down to a rate that most games stay under.
class Pacer {
 public:
  /// What a snapshot takes beside its records.
  static constexpr int32_t kOverhead = 80;
  static constexpr uint32_t kSlowest = 1500;
  static constexpr uint32_t kSlowestForLoss = 12'000;

  /// `most` is the cap, in bytes a second.
  explicit Pacer(uint32_t most = kSlowest) : most_(most), rate_(most) {}

  /// `delay_steps` is the age of a snapshot when it was first acknowledged.
  void OnAcknowledged(uint32_t delay_steps, uint32_t loss_percent) {
    least_delay_ = std::min<uint32_t>(least_delay_, delay_steps);
    ++samples_;
    loss_percent_ = std::min(loss_percent, 100U);
  }
  /// Call once for each snapshot that is due. Returns how many bytes of records it may have, or 0
  /// if it must not be sent.
  size_t NextBudget();
  /// `bytes` is the UDP payload.
  void OnSent(size_t bytes);
  /// Forgets what it knew of the path.
  void Restart() { *this = Pacer(most_); }

  uint32_t rate() const { return rate_; }
  /// As of the last window that had any acknowledgement.
  uint32_t delay_steps() const { return last_delay_ == kUnknown ? 0 : last_delay_; }

 private:
  static constexpr uint8_t kUnknown = UINT8_MAX;

  void Review();

  uint32_t most_;
  uint32_t rate_;
  int32_t credit_ = 0;
  /// Of the window in progress.
  uint32_t sent_ = 0;
  uint8_t ticks_ = 0;
  uint8_t samples_ = 0;
  uint8_t least_delay_ = kUnknown;
  uint8_t loss_percent_ = 0;

  uint8_t last_delay_ = kUnknown;
  /// The path's delay with no queue: the least of this stretch of windows, and of the one before.
  uint8_t base_now_ = kUnknown;
  uint8_t base_before_ = kUnknown;
  uint8_t windows_ = 0;
  /// Cuts in a row that have not moved the delay.
  uint8_t vain_cuts_ = 0;
  /// Windows since the last cut, and the rate that the link had been carrying.
  uint8_t clear_windows_ = 1;
  uint32_t carried_ = 0;
};

}  // namespace statecraft
