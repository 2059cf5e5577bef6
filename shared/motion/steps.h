#pragma once

#include <cmath>
#include <cstdint>

#include "shared/base/clock.h"

namespace statecraft {

inline constexpr uint32_t kStepsPerSecond = 60;
inline constexpr float kStepSeconds = 1.0F / kStepsPerSecond;
inline constexpr uint32_t kStepsPerSnapshot = 2;

/// How long changes and inputs are repeated to a peer that has not acknowledged them.
inline constexpr uint32_t kHistorySteps = 2 * kStepsPerSecond;

inline constexpr Duration kStepDuration =
    std::chrono::duration_cast<Duration>(std::chrono::seconds(1)) / kStepsPerSecond;

/// The nearest whole number of steps, from none to a year's worth.
inline uint32_t ToSteps(double seconds) {
  constexpr double kYear = 365.0 * 24 * 3600;
  return seconds > 0 ? std::lround(std::fmin(seconds, kYear) * kStepsPerSecond) : 0;
}

}  // namespace statecraft
