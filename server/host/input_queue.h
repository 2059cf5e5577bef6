#pragma once

#include <array>
#include <cstdint>

#include "shared/motion/input_frame.h"
#include "shared/protocol/words.h"

namespace statecraft {

/// Gives a room one frame of a client's input in each step, however fast or slow the client sends.
class InputQueue {
 public:
  /// How long held input goes on when nothing arrives.
  static constexpr uint32_t kPatienceSteps = 15;

  /// Takes the frames of an input packet that are new. False, taking none, if it is malformed.
  [[nodiscard]] bool Receive(uint32_t first_frame, Words runs);

  InputFrame Next();

  /// The number of the last frame that Next has used.
  uint32_t applied() const { return applied_; }

 private:
  static constexpr size_t kDepth = 6;

  void Push(const InputFrame& frame, uint32_t number);
  /// Makes the oldest frame the current one. Its presses and click wait until a step takes them.
  void Advance();

  uint32_t received_ = 0;
  uint32_t applied_ = 0;
  uint8_t first_ = 0;
  uint8_t size_ = 0;
  uint8_t starved_steps_ = 0;
  /// The least that was left waiting in the steps of the present window: lag that serves no
  /// purpose.
  uint8_t slack_ = kDepth;
  uint8_t window_steps_ = 0;
  InputFrame current_;
  std::array<uint8_t, kMostButtons> presses_{};
  std::array<InputFrame, kDepth> frames_;
};

}  // namespace statecraft
