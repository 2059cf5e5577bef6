#pragma once

#include "shared/base/ring.h"
#include "shared/motion/input_frame.h"

namespace statecraft {

namespace wire {
class Input;
}

/// The frames of input that the server has not yet applied.
class InputSender {
 public:
  /// The number of the newest frame, from 1.
  uint32_t newest() const { return frames_.next(); }

  const Ring<InputFrame>& frames() const { return frames_; }

  void Add(const InputFrame& frame);
  void Acknowledge(uint32_t applied_frame);

  /// Whether to send now: every other frame, and at once when the input has changed.
  bool due() const;
  /// Fills in the frames, as many of the oldest as fit in a datagram.
  void Write(wire::Input& message);

 private:
  /// Frame n has the number n - 1.
  Ring<InputFrame> frames_;
  InputFrame last_;
  uint32_t unsent_ = 0;
  bool changed_ = true;
};

}  // namespace statecraft
