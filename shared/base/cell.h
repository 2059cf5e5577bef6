#pragma once

#include <cstdint>

#include "shared/base/geometry.h"

namespace statecraft {

/// A tile as it is placed: 0 for none, or else `(index + 1) << 3` with the flips below.
struct Cell {
  static constexpr uint32_t kFlipAcross = 4;
  static constexpr uint32_t kFlipUpDown = 2;
  /// Swaps the axes, before the other two.
  static constexpr uint32_t kFlipDiagonal = 1;

  /// The size at which a tile shows.
  static Vec2 SizeOf(uint32_t cell, Vec2 size) {
    return (cell & kFlipDiagonal) != 0 ? Vec2{size.y, size.x} : size;
  }
  static size_t IndexOf(uint32_t cell) { return (cell >> 3) - 1; }
  static uint32_t FlipsOf(uint32_t cell) { return cell & 7; }
  /// With no flips.
  static uint32_t Of(size_t index) { return (index + 1) << 3; }
};

}  // namespace statecraft
