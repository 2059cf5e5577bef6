#pragma once

#include <array>
#include <vector>

#include "shared/motion/steps.h"

namespace statecraft {

class HostedRoom;

/// When each of a worker's rooms has its turn, in which it takes the steps of one snapshot and
/// sends it. The time between snapshots is cut into slices and the rooms are spread over them, so
/// that a room never waits for all the others and packets leave evenly.
///
/// No client can see a step before its snapshot. So taking the steps together uses later input, and
/// loads the room into the cache once and not twice, which saves a fifth of the game's CPU time.
class Timetable {
 public:
  static constexpr size_t kSlicesPerStep = 4;
  static constexpr Duration kSlice = kStepDuration / kSlicesPerStep;
  /// After a longer stall, the missed time is dropped and not made up.
  static constexpr Duration kLongestCatchUp = 15 * kStepDuration;

  void Add(HostedRoom* room, Time now);
  void Remove(HostedRoom* room);
  bool empty() const { return rooms_ == 0; }

  /// When the next turn is due or, if that is sooner, a step before a turn: pings and joins should
  /// not wait a whole snapshot for an answer. There must be a room.
  Time NextDue() const;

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
      for (HostedRoom* room : phases_[next_]) run(*room, due);
    }
  }

 private:
  static_assert(kStepsPerSnapshot == 2);
  static constexpr size_t kPhases = kSlicesPerStep * kStepsPerSnapshot;

  /// Rooms, by the slice of their turn.
  std::array<std::vector<HostedRoom*>, kPhases> phases_;
  size_t rooms_ = 0;
  size_t next_ = 0;
  Time next_at_;
};

}  // namespace statecraft
