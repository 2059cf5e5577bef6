#include "client/core/input_sender.h"

#include "proto/play.pb.h"
#include "shared/motion/steps.h"
#include "shared/protocol/input_runs.h"

namespace statecraft {

void InputSender::Add(const InputFrame& frame) {
  if (frames_.size() == kHistorySteps) frames_.Pop();
  frames_.Push(frame);
  changed_ = changed_ || frame != last_.Continued();
  last_ = frame;
  ++unsent_;
}

void InputSender::Acknowledge(uint32_t applied_frame) {
  frames_.PopBefore(std::clamp<uint64_t>(applied_frame, frames_.first(), frames_.next()));
}

bool InputSender::due() const { return unsent_ >= kStepsPerSnapshot || (unsent_ > 0 && changed_); }

void InputSender::Write(wire::Input& message) {
  constexpr size_t kBudgetBytes = 1130;
  unsent_ = 0;
  changed_ = false;
  message.set_first_frame(frames_.first() + 1);
  message.clear_runs();
  size_t bytes = 0;
  for (uint64_t next = frames_.first(); next < frames_.next();) {
    InputRun run{frames_[next++]};
    for (; next < frames_.next() && frames_[next] == run.first.Continued(); ++next) ++run.length;
    WordWriter words;
    WriteRun(run, words);
    bytes += words.wire_bytes();
    if (bytes > kBudgetBytes) return;
    message.mutable_runs()->Add(words.words().begin(), words.words().end());
  }
}

}  // namespace statecraft
