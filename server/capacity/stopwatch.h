#pragma once

#include <ctime>
#include <functional>

#include "shared/base/clock.h"

namespace statecraft {

inline Duration ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// How a worker times its own work. What it shows decides when and on which thread a room steps,
/// and never what a step does.
struct Stopwatch {
  std::function<Time()> now = Clock::now;
  /// Of the calling thread. It is a system call, so it is read seldom.
  std::function<Duration()> cpu = ThreadCpuTime;
};

}  // namespace statecraft
