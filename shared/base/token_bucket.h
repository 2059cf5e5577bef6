#pragma once

#include <algorithm>
#include <cstdint>

#include "shared/base/clock.h"

namespace statecraft {

/// So many a second, after a burst.
struct Rate {
  constexpr Rate(int64_t per_second, int64_t most_at_once)
      : each(Duration(std::chrono::seconds(1)) / per_second), burst(most_at_once) {}

  Duration each;
  int64_t burst;
};

/// What is left of a Rate. Use each with one rate only.
class TokenBucket {
 public:
  /// Whether there is at least one left.
  bool Has(const Rate& rate, Time now) const {
    return paid_at_ <= now + rate.each * (rate.burst - 1);
  }
  /// It may overdraw.
  void Spend(const Rate& rate, Time now, int64_t amount = 1) {
    paid_at_ = std::max(paid_at_, now) + rate.each * amount;
  }
  /// Spends one, if there is one.
  bool Take(const Rate& rate, Time now) {
    if (!Has(rate, now)) return false;
    Spend(rate, now);
    return true;
  }
  bool Untouched(Time now) const { return paid_at_ <= now; }

 private:
  /// When all that has been spent will have been made up.
  Time paid_at_;
};

}  // namespace statecraft
