#pragma once

#include <imgui.h>

#include <cmath>
#include <string>

#include "client/viewer/font.h"

namespace statecraft {

/// Writes legible text over the map, with the middle of its bottom edge at `at`.
inline void Label(ImVec2 at, const std::string& text, ImU32 colour, float scale = 1) {
  const ImVec2 size = ImGui::CalcTextSize(Legible(text));
  const ImVec2 corner{std::round(at.x - size.x * scale / 2), std::round(at.y - size.y * scale)};
  const auto write = [&](float dx, float dy, ImU32 ink) {
    ImGui::GetBackgroundDrawList()->AddText(nullptr, ImGui::GetFontSize() * scale,
                                            {corner.x + dx * scale, corner.y + dy * scale}, ink,
                                            text.c_str());
  };
  const ImU32 dark = IM_COL32(27, 22, 38, 0) | (colour & IM_COL32_A_MASK);
  if (scale > 1) {
    write(1, 1, dark);
  } else if (!text.empty()) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({corner.x - 3, corner.y},
                                                  {corner.x + size.x + 2, corner.y + size.y + 1},
                                                  IM_COL32(27, 22, 38, 170));
  }
  write(0, 0, colour);
}

/// Begins a panel that is pinned to the window: `corner` is from (0, 0), top left, to (1, 1).
inline void BeginPanel(const char* name, ImVec2 corner,
                       ImGuiWindowFlags more = ImGuiWindowFlags_NoInputs, float lift = 0) {
  constexpr float kMargin = 12;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({kMargin + corner.x * (screen.x - 2 * kMargin),
                           kMargin + corner.y * (screen.y - 2 * kMargin) - lift},
                          ImGuiCond_Always, corner);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing | more);
}

}  // namespace statecraft
