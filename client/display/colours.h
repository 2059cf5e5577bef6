#pragma once

#include <cstdint>
#include <optional>

#include "client/core/scene.h"

namespace statecraft {

/// 0xRRGGBBAA.
using Colour = uint32_t;

inline constexpr Colour kWhite = 0xFFFFFFFF;
inline constexpr Colour kInk = 0x1B1626FF;
inline constexpr Colour kGold = 0xFFE066FF;

/// `opacity` is from 0 to 1.
inline Colour WithOpacity(Colour colour, float opacity) {
  return (colour & ~0xFFU) | static_cast<uint8_t>(opacity * 255);
}

/// A team that is named after a colour is shown in it.
std::optional<Colour> TeamColour(const Catalog& catalog, const EntityPose& pose);
/// For a kind with no art. Neighbours in the catalog differ most.
Colour KindColour(size_t index);

}  // namespace statecraft
