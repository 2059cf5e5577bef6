#include "server/host/input_queue.h"

#include <bit>
#include <cassert>

#include "shared/motion/steps.h"
#include "shared/protocol/input_runs.h"

namespace statecraft {
namespace {

constexpr uint8_t kWindowSteps = 30;
// More than anybody taps in the 2 s that a client repeats its input for.
constexpr uint8_t kMostPresses = 60;

}  // namespace

bool InputQueue::Receive(uint32_t first_frame, Words runs) {
  uint64_t frames = 0;
  for (WordReader in(runs); !in.done();) {
    frames += ReadRun(in).length;
    if (!in.ok()) return false;
  }
  if (frames > kHistorySteps || first_frame + frames > UINT32_MAX) return false;
  uint32_t number = first_frame;
  for (WordReader in(runs); !in.done();) {
    const InputRun run = ReadRun(in);
    for (uint32_t i = 0; i < run.length; ++i, ++number) {
      if (number > received_) Push(i == 0 ? run.first : run.first.Continued(), number);
    }
  }
  return true;
}

void InputQueue::Push(const InputFrame& frame, uint32_t number) {
  // After a gap, what is waiting is older than the client itself remembers.
  while (size_ == kDepth || (size_ > 0 && number != received_ + 1)) Advance();
  frames_[(first_ + size_++) % kDepth] = frame;
  received_ = number;
}

void InputQueue::Advance() {
  assert(size_ > 0);
  InputFrame frame = frames_[first_];
  first_ = (first_ + 1) % kDepth;
  applied_ = received_ - --size_;
  for (unsigned left = frame.pressed; left != 0; left &= left - 1) {
    uint8_t& count = presses_[std::countr_zero(left)];
    if (count < kMostPresses) ++count;
  }
  frame.pressed |= current_.pressed;
  if (!frame.click) frame.click = current_.click;
  current_ = frame;
}

InputFrame InputQueue::Next() {
  if (size_ > 0) {
    Advance();
    starved_steps_ = 0;
  } else if (starved_steps_ < kPatienceSteps) {
    ++starved_steps_;
  } else {
    current_ = {.pressed = current_.pressed};
  }
  slack_ = std::min(slack_, size_);
  if (++window_steps_ == kWindowSteps) {
    for (; slack_ > 0; --slack_) Advance();
    slack_ = kDepth;
    window_steps_ = 0;
  }
  const InputFrame frame = current_;
  current_ = frame.Continued();
  for (unsigned left = frame.pressed; left != 0; left &= left - 1) {
    const int button = std::countr_zero(left);
    if (--presses_[button] > 0) current_.pressed |= 1U << button;
  }
  return frame;
}

}  // namespace statecraft
