#include "client/predictor/frame_clock.h"

#include <algorithm>
#include <utility>

namespace statecraft {

void FrameClock::Advance(double frames) {
  const double elapsed = std::max(frames - std::exchange(frames_, frames), 0.0);
  // A few frames too many cost little. After a hidden tab there can be dozens.
  const double slowing = shift_ - wanted_ > 6 ? 0.1 : 0.02;
  shift_ += std::clamp(wanted_ - shift_, -slowing * elapsed, 0.1 * elapsed);
}

void FrameClock::OnLead(int64_t due, int lead) {
  // Four seconds of snapshots. A stall counts only as a bad moment.
  constexpr size_t kWindow = 120;
  constexpr int kMargin = 1;
  constexpr int kWorst = -4;
  if (needs_.size() == kWindow) needs_.Pop();
  needs_.Push(shifts_[static_cast<uint64_t>(due + lead) % shifts_.size()] + kMargin -
              std::max(lead, kWorst));
  wanted_ = needs_.front();
  for (uint64_t index = needs_.first(); index < needs_.next(); ++index)
    wanted_ = std::max(wanted_, needs_[index]);
}

}  // namespace statecraft
