#include "server/capacity/memory_budget.h"

#include <algorithm>

namespace statecraft {

void MemoryBudget::SetMeasurement(uint64_t used, uint64_t free) {
  constexpr uint64_t kLeastReserve = 16 << 20;
  constexpr uint64_t kMostReserve = 512 << 20;
  const std::scoped_lock lock(mutex_);
  free_ = free;
  reserve_ = std::clamp((used + free) / 4, kLeastReserve, kMostReserve);
}

MemoryBudget::Claim MemoryBudget::Take(uint64_t bytes, double of_reserve) {
  {
    const std::scoped_lock lock(mutex_);
    if (free_ <
        promised_ + bytes + static_cast<uint64_t>(static_cast<double>(reserve_) * of_reserve))
      return nullptr;
    promised_ += bytes;
  }
  return {this, [bytes](MemoryBudget* budget) {
            const std::scoped_lock lock(budget->mutex_);
            budget->promised_ -= bytes;
          }};
}

bool MemoryBudget::Lacks(uint64_t bytes) const {
  const std::scoped_lock lock(mutex_);
  return free_ < bytes + reserve_;
}

bool MemoryBudget::critical() const {
  const std::scoped_lock lock(mutex_);
  return free_ < reserve_ / 3;
}

}  // namespace statecraft
