#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "server/stream/snapshot_sender.h"
#include "shared/base/prefetch.h"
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

  /// For a client that predicts: each frame is used a fixed number of steps after its number, so
  /// that the client knows in which. It is for the client to send them early enough.
  void set_steady(bool steady);
  /// Since the last call. Nothing unless it is steady.
  std::optional<InputTiming> TakeTiming();

  /// Starts to load what a step reads.
  void Warm() const { Prefetch(this, &frames_[8]); }

  /// The number of the last frame that Next has used.
  uint32_t applied() const { return applied_; }

 private:
  /// How many frames can wait: usually, and when it is steady.
  static constexpr size_t kDepth = 6;
  static constexpr size_t kSteadyDepth = 32;

  InputFrame& Waiting(size_t index) {
    return frames_[(first_ + index) & (steady_ ? kSteadyDepth - 1 : 7)];
  }
  /// Each advances to this step's frame, and returns whether there was one.
  bool AdvanceAsTheyCome();
  bool AdvanceSteadily();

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
  bool steady_ = false;
  /// Of a steady one: whether a frame has come since the last step, the least lead since
  /// TakeTiming, and the frame that was due in the last step.
  bool fresh_ = false;
  int8_t least_lead_ = INT8_MAX;
  std::optional<int64_t> due_;
  InputFrame current_;
  std::array<uint8_t, kMostButtons> presses_{};
  std::array<InputFrame, kSteadyDepth> frames_;
};

}  // namespace statecraft
