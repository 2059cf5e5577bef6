#pragma once

#include <array>
#include <cstdint>

namespace statecraft {

/// Something that the server's rules use, for a debug overlay. proto/play.proto describes them.
struct Shape {
  enum class Type : uint8_t {
    kSenseCircle,
    kAttackCircle,
    kHitBox,
    kHitArc,
    kProbe,
    kBlockedProbe
  };

  static constexpr float kUnitsPerMetre = 32;
  /// Its type, its entity's id, and its numbers.
  static constexpr int kWords = 6;

  Type type = Type::kSenseCircle;
  uint32_t entity = 0;
  std::array<float, 4> numbers{};
};

}  // namespace statecraft
