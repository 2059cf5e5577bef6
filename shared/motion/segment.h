#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>

#include "shared/motion/steps.h"

namespace statecraft {

/// Facings are numbered anticlockwise from right.
inline constexpr size_t kFacings = 8;
inline constexpr uint8_t kFacingRight = 0;
inline constexpr uint8_t kFacingLeft = 4;

/// In radians.
inline float AngleOfFacing(uint8_t facing) {
  return static_cast<float>(facing) * 2 * std::numbers::pi_v<float> / kFacings;
}

/// How far a replicated position may be from the truth.
inline constexpr double kToleranceMetres = 1.0 / 64;

/// x, y and height, in metres.
using Position = std::array<double, 3>;

/// How a falling segment accelerates.
struct Gravity {
  /// In 1/64 m/s², downward.
  int32_t strength = 0;
  /// Along z, and otherwise along y.
  bool top_down = false;
};

/// A stretch of steady or ballistic motion. It is evaluated in integers, so both ends agree
/// exactly.
struct Segment {
  static constexpr int kUnitsPerMetre = 256;
  static constexpr int kSpeedUnits = 64;

  uint32_t start = 0;
  /// In 1/256 m.
  std::array<int32_t, 3> position{};
  /// In 1/64 m/s.
  std::array<int32_t, 3> velocity{};
  bool falling = false;
  uint8_t facing = kFacingRight;

  /// The position at `step`, which is not before `start`.
  Position At(uint32_t step, Gravity gravity) const {
    constexpr double kScale = 1.0 / (kUnitsPerMetre * kFine);
    const Fine fine = FineAt(step, gravity);
    return {static_cast<double>(fine[0]) * kScale, static_cast<double>(fine[1]) * kScale,
            static_cast<double>(fine[2]) * kScale};
  }

  /// The same in 1/256 m, rounded half up: what the next segment's position is sent relative to.
  std::array<int32_t, 3> UnitsAt(uint32_t step, Gravity gravity) const {
    std::array<int32_t, 3> units{};
    std::ranges::transform(FineAt(step, gravity), units.begin(), [](int64_t fine) {
      const int64_t raised = fine + kFine / 2;
      return static_cast<int32_t>(raised / kFine - (raised % kFine < 0 ? 1 : 0));
    });
    return units;
  }

 private:
  using Fine = std::array<int64_t, 3>;
  static constexpr int64_t kFine = int64_t{kStepsPerSecond} * kStepsPerSecond;

  Fine FineAt(uint32_t step, Gravity gravity) const {
    // The caps rule out overflow whatever the fields hold. No real segment moves for so long.
    const int64_t n = std::min(step - start, falling ? 1U << 14 : 1U << 22);
    constexpr int64_t kRatio = kUnitsPerMetre / kSpeedUnits;
    const int64_t travel = n * kRatio * kStepsPerSecond;
    const int64_t drop = falling ? gravity.strength * (kRatio / 2) * n * (n + 1) : 0;
    return {position[0] * kFine + velocity[0] * travel,
            position[1] * kFine + velocity[1] * travel - (gravity.top_down ? 0 : drop),
            position[2] * kFine + velocity[2] * travel - (gravity.top_down ? drop : 0)};
  }
};

}  // namespace statecraft
