#pragma once

#include <bit>
#include <cstdint>

#include "shared/motion/steps.h"

namespace statecraft {

/// Holds snapshots back from a link that loses nothing. Whatever is sent down one that has stalled
/// waits in buffers that the server cannot see, and arrives stale. It counts time in snapshots.
class FlightWindow {
 public:
  /// Half a second's worth.
  static constexpr int kMostInFlight = 15;

  /// Call once for each snapshot that is due. Whether it may be sent.
  bool Next() {
    constexpr uint32_t kRemembered = kHistorySteps / kStepsPerSnapshot;
    constexpr uint32_t kProbePeriod = kStepsPerSecond / kStepsPerSnapshot;
    in_flight_ <<= 1;
    // With nothing answered for so long, one a second is enough to find that the link is back.
    if (++unanswered_for_ > kRemembered) return unanswered_for_ % kProbePeriod == 0;
    return std::popcount(in_flight_) < kMostInFlight;
  }
  void OnSent() { in_flight_ |= 1; }
  /// `age_steps` is at most kHistorySteps.
  void OnAcknowledged(uint32_t age_steps) {
    in_flight_ &= (uint64_t{1} << age_steps / kStepsPerSnapshot) - 1;
    unanswered_for_ = 0;
  }

 private:
  /// A bit for each snapshot that was due, the newest lowest.
  uint64_t in_flight_ = 0;
  uint32_t unanswered_for_ = 0;
};

}  // namespace statecraft
