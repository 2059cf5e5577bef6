#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace statecraft {

inline constexpr uint32_t kStepsPerSecond = 60;
inline constexpr float kStepSeconds = 1.0F / kStepsPerSecond;
inline constexpr uint32_t kStepsPerSnapshot = 2;

/// How long changes and inputs are repeated to a peer that has not acknowledged them.
inline constexpr uint32_t kHistorySteps = 2 * kStepsPerSecond;

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

inline constexpr Duration kStepDuration =
    std::chrono::duration_cast<Duration>(std::chrono::seconds(1)) / kStepsPerSecond;

inline double ToSeconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration FromSeconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// The calendar's time, in seconds since 1970.
inline double UnixSeconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// The nearest whole number of steps, from none to a year's worth.
inline uint32_t ToSteps(double seconds) {
  constexpr double kYear = 365.0 * 24 * 3600;
  return seconds > 0 ? std::lround(std::fmin(seconds, kYear) * kStepsPerSecond) : 0;
}

}  // namespace statecraft
