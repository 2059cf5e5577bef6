#pragma once

#include <optional>

#include "shared/motion/steps.h"

namespace statecraft {

/// The steps at which a client draws. Its own character is drawn as late as snapshots usually
/// allow, and everything else far enough back to ride out the jitter and loss that the link has
/// shown.
///
/// Neither clock runs backward or passes the newest snapshot. Each changes pace by at most a tenth
/// to follow the link, and jumps only after a stall.
class DrawClocks {
 public:
  void OnSnapshot(uint32_t step, Time now);
  /// Moves the clocks on. Call once for each frame.
  void Advance(Time now);

  /// Puts both on the newest snapshot, for when no more will come.
  void CatchUp() { own_ = others_ = newest_; }

  double own() const { return own_; }
  double others() const { return others_; }
  /// In whole steps.
  uint32_t gap() const { return static_cast<uint32_t>(std::lround(own_ - others_)); }

 private:
  double StepsAt(Time time) const { return ToSeconds(time - *start_) * kStepsPerSecond; }
  double Follow(double clock, double elapsed, double wanted) const;

  std::optional<Time> start_;
  uint32_t newest_ = 0;
  /// In steps since `start_`.
  double arrived_at_ = 0;
  double advanced_at_ = 0;
  double resumed_at_ = 0;
  /// Of the offset from local time at which a clock would just have run dry as each snapshot came.
  double mean_ = 0;
  double deviation_ = 0;
  double lowest_ = 0;
  double own_ = 0;
  double others_ = 0;
};

}  // namespace statecraft
