#pragma once

#include <imgui.h>

#include <array>
#include <optional>

#include "client/core/scene.h"
#include "shared/base/text.h"

namespace statecraft {

/// A team that is named after a colour is shown in it.
inline std::optional<ImU32> TeamColour(const Catalog& catalog, const EntityPose& pose) {
  static constexpr auto kColours =
      std::to_array<std::pair<std::string_view, ImU32>>({{"red", IM_COL32(255, 95, 95, 255)},
                                                         {"blue", IM_COL32(100, 160, 255, 255)},
                                                         {"green", IM_COL32(100, 220, 110, 255)},
                                                         {"yellow", IM_COL32(245, 225, 80, 255)},
                                                         {"orange", IM_COL32(255, 160, 60, 255)},
                                                         {"purple", IM_COL32(195, 125, 255, 255)}});
  const std::string team = Fold(TeamAt(catalog, *pose.entity, pose.step));
  for (const auto& [name, colour] : kColours) {
    if (team == name) return colour;
  }
  return std::nullopt;
}

}  // namespace statecraft
