#pragma once

#include <chrono>

namespace statecraft {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

inline double ToSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration FromSeconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// A time of the calendar, to the second, as it is formatted.
inline std::chrono::sys_seconds CalendarTime(double unix_seconds) {
  return std::chrono::sys_seconds(std::chrono::seconds(static_cast<int64_t>(unix_seconds)));
}

/// The calendar's time, in seconds since 1970.
inline double UnixSeconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace statecraft
