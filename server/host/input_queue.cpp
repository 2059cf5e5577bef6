#include "server/host/input_queue.h"

#include <bit>
#include <cassert>
#include <utility>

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
  while (size_ == (steady_ ? kSteadyDepth : kDepth) || (size_ > 0 && number != received_ + 1))
    Advance();
  Waiting(size_++) = frame;
  fresh_ = true;
  received_ = number;
}

void InputQueue::Advance() {
  assert(size_ > 0);
  InputFrame frame = Waiting(0);
  ++first_;
  applied_ = received_ - --size_;
  for (unsigned left = frame.pressed; left != 0; left &= left - 1) {
    uint8_t& count = presses_[std::countr_zero(left)];
    if (count < kMostPresses) ++count;
  }
  frame.pressed |= current_.pressed;
  if (!frame.click) frame.click = current_.click;
  current_ = frame;
}

void InputQueue::set_steady(bool steady) {
  if (steady == steady_) return;
  while (size_ > 0) Advance();
  steady_ = steady;
  due_.reset();
}

std::optional<InputTiming> InputQueue::TakeTiming() {
  if (!due_) return std::nullopt;
  const int64_t overdue = std::clamp<int64_t>(*due_ - applied_, INT32_MIN, INT32_MAX);
  return InputTiming{std::exchange(least_lead_, INT8_MAX), static_cast<int>(overdue)};
}

bool InputQueue::AdvanceAsTheyCome() {
  const bool any = size_ > 0;
  if (any) Advance();
  slack_ = std::min(slack_, size_);
  if (++window_steps_ == kWindowSteps) {
    for (; slack_ > 0; --slack_) Advance();
    slack_ = kDepth;
    window_steps_ = 0;
  }
  return any;
}

// A frame that has not come is taken to be like the last, which it mostly is. When it does come it
// is used at once, along with the one that is due, so no press is lost and later ones keep their
// steps.
bool InputQueue::AdvanceSteadily() {
  constexpr int64_t kFirstLead = 6;
  const int64_t lead = received_ - due_.value_or(0);
  const bool adrift = lead >= int64_t{kSteadyDepth} - 2 || lead < -int64_t{kPatienceSteps};
  if (std::exchange(fresh_, false) && (!due_ || adrift)) due_ = received_ - kFirstLead;
  if (!due_) return false;
  const int64_t due = ++*due_;
  least_lead_ = static_cast<int8_t>(std::clamp<int64_t>(received_ - due, INT8_MIN, least_lead_));
  const uint32_t before = applied_;
  while (size_ > 0 && std::cmp_less(received_ - size_, due)) Advance();
  return applied_ != before;
}

InputFrame InputQueue::Next() {
  if (steady_ ? AdvanceSteadily() : AdvanceAsTheyCome()) {
    starved_steps_ = 0;
  } else if (starved_steps_ < kPatienceSteps) {
    ++starved_steps_;
  } else {
    current_ = {.pressed = current_.pressed};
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
