#pragma once

#include "shared/motion/steps.h"

namespace statecraft {

/// Bounds the log lines that clients can cause, since they choose how often to.
class LogLimit {
 public:
  bool Allows(Time now) {
    if (now >= window_end_) {
      window_end_ = now + std::chrono::seconds(5);
      lines_ = 0;
    }
    return ++lines_ <= kLinesPerWindow;
  }

 private:
  static constexpr int64_t kLinesPerWindow = 20;

  Time window_end_ = Time::min();
  int64_t lines_ = 0;
};

}  // namespace statecraft
