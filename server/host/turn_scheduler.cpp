#include "server/host/turn_scheduler.h"

namespace statecraft {

void TurnScheduler::Add(uint64_t room, size_t weight, Time now) {
  if (rooms_++ == 0) {
    next_ = 0;
    next_at_ = now;
  }
  // So that the slices in use are always far apart.
  constexpr std::array<size_t, kPhases> kOrder = {0, 4, 2, 6, 1, 5, 3, 7};
  const auto weight_in = [&](size_t phase) {
    size_t sum = 0;
    for (const Entry& entry : phases_[phase]) sum += entry.weight;
    return sum;
  };
  const auto* phase = std::ranges::find_if(
      kOrder, [&](size_t it) { return weight_in(it) + weight <= kFullWeight; });
  if (phase == kOrder.end()) phase = std::ranges::min_element(kOrder, {}, weight_in);
  phases_[*phase].push_back({room, weight});
}

void TurnScheduler::Remove(uint64_t room) {
  for (std::vector<Entry>& phase : phases_)
    rooms_ -= std::erase_if(phase, [&](const Entry& entry) { return entry.room == room; });
}

Time TurnScheduler::NextDue(Time hurry_until) const {
  if (empty()) return Time::max();
  const auto used = [&](size_t slice) { return !phases_[slice % kPhases].empty(); };
  Time due = next_at_;
  for (size_t i = next_; !used(i) && !(due < hurry_until && used(i + kSlicesPerStep)); ++i)
    due += kSlice;
  return due;
}

}  // namespace statecraft
