#pragma once

#include <array>
#include <cstdint>

#include "shared/base/ring.h"

namespace statecraft {

/// How far ahead of the wall clock a client that predicts makes its frames of input, so that they
/// reach the server just before their steps. It changes pace too gently to be seen.
class FrameClock {
 public:
  /// In frames.
  double shift() const { return shift_; }

  /// `frames` is the wall clock.
  void Advance(double frames);
  void OnFrame(uint32_t number) { shifts_[number % shifts_.size()] = shift_; }
  /// At its worst lately, the server had `lead` frames to spare beyond `due`.
  void OnLead(int64_t due, int lead);

 private:
  double frames_ = 0;
  double shift_ = 0;
  double wanted_ = 0;
  /// As each recent frame was made.
  std::array<double, 128> shifts_{};
  /// The shift that each recent snapshot says would have been enough.
  Ring<double> needs_;
};

}  // namespace statecraft
