#include "client/display/colours.h"

#include <array>
#include <cmath>

#include "shared/base/text.h"

namespace statecraft {

std::optional<Colour> TeamColour(const Catalog& catalog, const EntityPose& pose) {
  static constexpr auto kColours =
      std::to_array<std::pair<std::string_view, Colour>>({{"red", 0xFF5F5FFF},
                                                          {"blue", 0x64A0FFFF},
                                                          {"green", 0x64DC6EFF},
                                                          {"yellow", 0xF5E150FF},
                                                          {"orange", 0xFFA03CFF},
                                                          {"purple", 0xC37DFFFF}});
  const std::string team = Fold(TeamAt(catalog, *pose.entity, pose.step));
  for (const auto& [name, colour] : kColours) {
    if (team == name) return colour;
  }
  return std::nullopt;
}

Colour KindColour(size_t index) {
  const float hue = 6 * (0.02F + static_cast<float>(index) * 0.618F);
  Colour colour = 0;
  for (const float channel : {5.0F, 3.0F, 1.0F}) {
    const float sector = std::fmod(channel + hue, 6.0F);
    colour = (colour | static_cast<uint8_t>(
                           242 * (1 - 0.6F * std::clamp(std::min(sector, 4 - sector), 0.0F, 1.0F))))
             << 8;
  }
  return colour | 0xFF;
}

}  // namespace statecraft
