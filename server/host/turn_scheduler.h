#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "server/connections/worker_task.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// When each of a worker's rooms has its turn, in which it takes the steps of one snapshot and
/// sends it. The time between snapshots is cut into slices and the rooms are spread over them, so
/// that a room never waits for many others. A slice is filled before the next is begun, as each one
/// in use wakes the worker, and a wake-up costs as much as ten players' packets.
///
/// No client can see a step before its snapshot. So taking the steps together uses later input, and
/// loads the room into the cache once and not twice, which saves a fifth of the game's CPU time.
class TurnScheduler {
 public:
  /// After a longer stall, the missed time is dropped and not made up.
  static constexpr Duration kLongestCatchUp = 15 * kStepDuration;
  /// A slice is full at this weight, which is about 1.5 ms of work.
  static constexpr size_t kFullWeight = 300;

  /// What a room's turn may come to, in players. Even the smallest may spawn a crowd.
  static size_t WeightOf(size_t seats, size_t entities) {
    return std::max<size_t>(seats + entities / 16, 16);
  }

  void Add(uint64_t room, size_t weight, Time now);
  void Remove(uint64_t room);
  bool empty() const { return rooms_ == 0; }

  /// When the next turn is due or, if that is sooner and before `hurry_until`, a step before a
  /// turn. Time::max() if there is no room.
  Time NextDue(Time hurry_until) const;

  /// Calls `run(room, due)` for each turn that is due by `now`. It must not add or remove
  /// rooms.
  template <typename Run>
  void RunDue(Time now, Run run) {
    if (empty()) return;
    // The first turn after a stall is as late as it really is.
    const Duration dropped = std::max(now - next_at_ - kLongestCatchUp, Duration::zero());
    next_at_ += dropped;
    const Time excused_from = next_at_ + kPhases * kSlice;
    for (; next_at_ <= now; next_at_ += kSlice, next_ = (next_ + 1) % kPhases) {
      const Time due = next_at_ < excused_from ? next_at_ - dropped : next_at_;
      for (const Entry& entry : phases_[next_]) run(entry.room, due);
    }
  }

 private:
  static_assert(kStepsPerSnapshot == 2);
  static constexpr size_t kPhases = kSlicesPerStep * kStepsPerSnapshot;

  struct Entry {
    uint64_t room = 0;
    size_t weight = 0;
  };

  /// Rooms, by the slice of their turn.
  std::array<std::vector<Entry>, kPhases> phases_;
  size_t rooms_ = 0;
  size_t next_ = 0;
  Time next_at_;
};

}  // namespace statecraft
