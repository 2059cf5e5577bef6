#pragma once

#include <deque>

#include "client/replica/replica.h"

namespace statecraft {

/// Tells each of the own character's states and events once: when it is first predicted or, if it
/// never was, when the server reports it.
class EventLedger {
 public:
  /// One that comes again within this many steps, on a replay or from the server, is the same one.
  static constexpr uint32_t kSlackSteps = 12;

  /// Each is true if the happening is news.
  bool Predict(const Happening& happening);
  bool Confirm(const Happening& happening);

  /// Call before steps after `step` are predicted again.
  void RollBack(uint32_t step);

 private:
  struct Entry {
    Happening happening;
    /// Whether the present replay has had it, and whether the server has.
    bool replayed = false;
    bool confirmed = false;
  };

  /// The nearest in time that is like it, and that neither the server nor `taken` has claimed.
  Entry* Match(const Happening& happening, bool Entry::* taken);

  std::deque<Entry> entries_;
};

}  // namespace statecraft
