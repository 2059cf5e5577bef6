#pragma once

#include <cstdint>
#include <numbers>
#include <optional>

#include "shared/base/geometry.h"

namespace statecraft {

inline constexpr size_t kMostButtons = 16;

/// What a player does during one step, in the units of the wire.
struct InputFrame {
  static constexpr int kFullStick = 127;
  static constexpr int kAimsPerTurn = 1024;
  static constexpr float kClicksPerMetre = 64;
  static constexpr float kAimRadians = 2 * std::numbers::pi_v<float> / kAimsPerTurn;

  struct Click {
    int32_t x = 0;
    int32_t y = 0;
    bool operator==(const Click&) const = default;
  };

  uint16_t held = 0;
  /// Buttons that went down since the last frame, even if they are already up again.
  uint16_t pressed = 0;
  int8_t stick_x = 0;
  int8_t stick_y = 0;
  std::optional<uint16_t> aim;
  std::optional<Click> click;

  bool operator==(const InputFrame&) const = default;

  /// The frame that follows if the player changes nothing.
  InputFrame Continued() const {
    return {.held = held, .stick_x = stick_x, .stick_y = stick_y, .aim = aim};
  }
};

}  // namespace statecraft
