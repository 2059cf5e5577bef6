#include "client/viewer/hud.h"

#include <utility>

#include "client/viewer/labels.h"

namespace statecraft {

namespace {

void DrawGauge(const Gauge& gauge) {
  constexpr float kBarWidth = 190;
  // By Gauge::Type.
  constexpr std::array<ImU32, 4> kColours = {
      0, IM_COL32(205, 55, 75, 255), IM_COL32(90, 90, 130, 255), IM_COL32(50, 110, 190, 255)};
  if (gauge.type == Gauge::Type::kText) return ImGui::TextUnformatted(Legible(gauge.text));
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, kColours[std::to_underlying(gauge.type)]);
  ImGui::ProgressBar(gauge.share, {kBarWidth, 0}, "");
  ImGui::PopStyleColor();
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::GetWindowDrawList()->AddText({corner.x + 6, corner.y + 3}, IM_COL32_WHITE,
                                      Legible(gauge.text));
}

void DrawScores(const Client& client, std::span<const ScoreRow> rows) {
  constexpr size_t kMostListed = 8;
  BeginPanel("scores", {1, 0});
  ImGui::TextDisabled("%s, %s", Legible(client.catalog().game), Legible(client.room()));
  if (!client.invite().empty()) ImGui::Text("invite: %s", Legible(client.invite()));
  for (const ScoreRow& row : rows.first(std::min(rows.size(), kMostListed))) {
    ImGui::TextColored(row.own ? ImVec4(1, 0.88F, 0.4F, 1) : ImVec4(1, 1, 1, 1), "%6s  %s",
                       Legible(row.score), Legible(row.name));
    if (row.team.empty()) continue;
    ImGui::SameLine();
    ImGui::TextDisabled("%s", Legible(row.team));
  }
  if (rows.size() > kMostListed) ImGui::TextDisabled("and %zu more", rows.size() - kMostListed);
  ImGui::End();
}

}  // namespace

void DrawHud(const Client& client, const Panels& panels, const std::string& help,
             bool with_scores) {
  if (panels.character) {
    BeginPanel("character", {0, 0});
    ImGui::TextUnformatted(Legible(*panels.character));
    for (const Gauge& gauge : panels.gauges) DrawGauge(gauge);
    ImGui::End();
  }
  if (with_scores) DrawScores(client, panels.scores);
  BeginPanel("help", {0.5F, 1});
  ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x - 44);
  ImGui::Text("%s   chat: Enter   debug: F1   leave: Esc",
              client.spectating() ? "next player: Tab" : Legible(help));
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace statecraft
