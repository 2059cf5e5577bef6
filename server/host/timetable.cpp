#include "server/host/timetable.h"

#include <algorithm>

namespace statecraft {

void Timetable::Add(HostedRoom* room, Time now) {
  if (rooms_++ == 0) {
    next_ = 0;
    next_at_ = now;
  }
  std::ranges::min_element(phases_, {}, &std::vector<HostedRoom*>::size)->push_back(room);
}

void Timetable::Remove(HostedRoom* room) {
  for (std::vector<HostedRoom*>& phase : phases_) rooms_ -= std::erase(phase, room);
}

Time Timetable::NextDue() const {
  Time due = next_at_;
  for (size_t i = next_;
       phases_[i % kPhases].empty() && phases_[(i + kSlicesPerStep) % kPhases].empty(); ++i) {
    due += kSlice;
  }
  return due;
}

}  // namespace statecraft
