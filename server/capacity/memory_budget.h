#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

namespace statecraft {

/// Keeps the process from taking the last of its memory. It goes by the last measurement, less what
/// has been promised since. With no measurement there is no limit. Safe from any thread.
class MemoryBudget {
 public:
  /// A promise of memory. Drop it once a measurement can have seen the memory in use. It must not
  /// outlive the budget.
  using Claim = std::shared_ptr<void>;

  /// In bytes: what the process has, and how much more it could get.
  void SetMeasurement(uint64_t used, uint64_t free);

  /// Null unless that leaves the reserve, in which rooms and their players grow.
  Claim ForNewRoom(uint64_t bytes) { return Take(bytes, 1); }
  /// A room that is running can have a third of the reserve too.
  Claim ForGrowth(uint64_t bytes) { return Take(bytes, 2.0 / 3); }

  /// Whether what has been measured leaves no room for so much, beside the reserve.
  bool Lacks(uint64_t bytes) const;
  /// Whether two thirds of the reserve have gone, so that something must be closed.
  bool critical() const;

 private:
  Claim Take(uint64_t bytes, double of_reserve);

  mutable std::mutex mutex_;
  uint64_t free_ = UINT64_MAX;
  uint64_t reserve_ = 0;
  uint64_t promised_ = 0;
};

}  // namespace statecraft
