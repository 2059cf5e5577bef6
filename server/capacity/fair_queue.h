#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "shared/base/clock.h"

namespace statecraft {

/// Orders the rooms that have work for a worker, by start-time fair queuing: whichever has lately
/// had the least of its time goes first. So a room that wants less than an even share gets all that
/// it wants, and those that want more split the rest.
///
/// Say a room has used up its credit, has just had 4 ms more, and still wants more. Its tag is 4 ms
/// ahead of the queue's, so each room that comes due meanwhile goes before it, until that one too
/// has had 4 ms.
class FairQueue {
 public:
  /// What a room that has been using less than its share can spend at once, without waiting for it.
  static constexpr std::chrono::milliseconds kCredit{4};

  /// A room's own part.
  struct Tag {
    Duration served_until = -kCredit;
    bool queued = false;
  };

  bool empty() const { return waiting_.empty(); }

  /// Does nothing if it is there already.
  void Push(uint64_t room, Tag& tag) {
    if (std::exchange(tag.queued, true)) return;
    waiting_.emplace(std::max(tag.served_until, served_from_), ++pushes_, room);
  }
  uint64_t Pop() {
    const auto [start, order, room] = waiting_.top();
    waiting_.pop();
    served_from_ = std::max(served_from_, start);
    return room;
  }
  /// Call for the room that was popped, unless it has gone.
  void Charge(Tag& tag, Duration spent) {
    tag = {std::max(tag.served_until, served_from_ - kCredit) + spent, false};
    furthest_ = std::max(furthest_, tag.served_until);
  }
  /// Call when every room has had all that it wants, so that none is held to account for it later.
  void Forgive() { served_from_ = furthest_ + kCredit; }

 private:
  using Entry = std::tuple<Duration, uint64_t, uint64_t>;

  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting_;
  Duration served_from_{};
  Duration furthest_{};
  uint64_t pushes_ = 0;
};

}  // namespace statecraft
