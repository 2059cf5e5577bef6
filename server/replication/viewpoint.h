#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "shared/motion/steps.h"

namespace statecraft {

/// What one client has been told. SnapshotWriter keeps it up to date.
///
/// Most entities in view are in step with the client: it has all their records through the last
/// snapshot that it acknowledged. Only the exceptions need state of their own.
struct Viewpoint {
  /// An entity that is coming into view, leaving it, or was left out of a full snapshot.
  struct Exception {
    enum class Start : uint8_t {
      /// The client has its records through `confirmed`.
      kLog,
      /// It needs a reset, which has not been made yet.
      kWantsReset,
      /// It begins with the reset at the step after `confirmed`.
      kReset,
    };

    uint32_t slot = 0;
    uint32_t id = 0;
    uint32_t confirmed = 0;
    /// When it left the view or the room; 0 while it is in view.
    uint32_t left_step = 0;
    /// Bit i: the snapshot i before the newest did not bring it up to date.
    uint64_t missed = ~uint64_t{0};
    /// The step since which it has been waiting for room in a snapshot.
    uint32_t waiting_step = 0;
    Start start = Start::kLog;
  };

  /// Notes that the client has applied the snapshot of `step`. Any number is safe.
  void Acknowledge(uint32_t step) {
    const uint32_t age = written_step - step;
    if (step == 0 || step > written_step || age % kStepsPerSnapshot != 0 || age > kHistorySteps)
      return;
    acknowledged |= uint64_t{1} << age / kStepsPerSnapshot;
    acknowledged_step = std::max(acknowledged_step, step);
  }

  /// The newest snapshot that was written, and the newest that was acknowledged.
  uint32_t written_step = 0;
  uint32_t acknowledged_step = 0;
  /// Bit i: the client has the snapshot i before the newest.
  uint64_t acknowledged = 0;
  /// Slots.
  std::vector<uint32_t> in_view;
  std::vector<Exception> exceptions;
};

}  // namespace statecraft
