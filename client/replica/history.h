#pragma once

#include <cstdint>
#include <vector>

#include "shared/motion/steps.h"

namespace statecraft {

/// How far behind the newest snapshot a replica can be looked at.
inline constexpr uint32_t kKeptSteps = kStepsPerSecond;

/// The values that something has had lately, each from a step onward. Never empty.
template <typename T>
class History {
 public:
  History() = default;
  explicit History(const T& first) : latest_{0, first} {}

  const T& latest() const { return latest_.value; }

  /// `step` must not be before the last. A second value in one step replaces the first.
  void Set(uint32_t step, const T& value) {
    if (latest_.step != step && latest_.step != 0) older_.push_back(latest_);
    latest_ = {step, value};
    size_t stale = 0;
    while (stale + 1 < older_.size() && older_[stale + 1].step + kKeptSteps <= step) ++stale;
    older_.erase(older_.begin(), older_.begin() + static_cast<ptrdiff_t>(stale));
  }

  /// The value at `step`, or the oldest that is kept.
  const T& At(uint32_t step) const {
    if (step >= latest_.step || older_.empty()) return latest_.value;
    size_t index = older_.size() - 1;
    while (index > 0 && older_[index].step > step) --index;
    return older_[index].value;
  }

 private:
  struct Entry {
    uint32_t step = 0;
    T value;
  };

  Entry latest_;
  std::vector<Entry> older_;
};

}  // namespace statecraft
