#include "client/viewer/room_panel.h"

#include <algorithm>
#include <utility>

#include "client/viewer/labels.h"
#include "client/viewer/text_field.h"
#include "shared/base/format.h"

namespace statecraft {
void RoomPanel::Draw(Client& client, const Panels& panels) {
  const std::optional<Playhead>& playhead = client.playhead();
  const bool commands = panels.shows_commands;
  if (panels.room_states.empty() && !commands) return;
  BeginPanel("room", {0.5F, 0}, ImGuiWindowFlags_NoNav);
  if (!panels.room_states.empty())
    ImGui::TextColored({1, 0.88F, 0.4F, 1}, "%s", Legible(Join(panels.room_states, " ")));
  for (const std::string& value : panels.room_values) {
    ImGui::SameLine(0, 18);
    ImGui::TextUnformatted(Legible(value));
  }
  if (playhead) ImGui::TextUnformatted(Legible(panels.playhead));
  if (playhead && !ImGui::IsAnyItemActive()) {
    numbers_["seek"] = client.clocks().others() / kStepsPerSecond;
    if (playhead->speed > 0) numbers_["speed"] = playhead->speed;
  }
  for (size_t index = 0, shown = 0; commands && index < client.catalog().commands.size(); ++index) {
    constexpr size_t kPerRow = 4;
    if (IsSentByMenu(client.catalog(), client.catalog().commands[index])) continue;
    if (shown++ % kPerRow != 0) ImGui::SameLine(0, 18);
    ImGui::PushID(static_cast<int>(index));
    DrawCommand(client, client.catalog().commands[index]);
    ImGui::PopID();
  }
  ImGui::End();
}

void RoomPanel::DrawCommand(Client& client, const Catalog::Command& command) {
  using Takes = Catalog::Command::Takes;
  static const std::vector<std::string> truths = {"true", "false"};
  if (command.takes == Takes::kNothing) {
    if (ImGui::Button(Legible(command.name))) client.Command(command.name);
    return;
  }
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(Legible(command.name));
  if (command.takes == Takes::kChoice || command.takes == Takes::kBool) {
    for (const std::string& choice : command.takes == Takes::kBool ? truths : command.choices) {
      ImGui::SameLine();
      if (ImGui::Button(Legible(choice))) client.Command(command.name, choice);
    }
    return;
  }
  if (command.takes == Takes::kText) {
    auto& draft = drafts_[command.name];
    ImGui::SameLine();
    ImGui::SetNextItemWidth(150);
    if (TextField("##text", draft, nullptr, ImGuiInputTextFlags_EnterReturnsTrue))
      client.Command(command.name, std::exchange(draft, {}).data());
    return;
  }
  double& number = numbers_[command.name];
  number = std::clamp(number, command.least, command.most);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(150);
  ImGui::SliderScalar("", ImGuiDataType_Double, &number, &command.least, &command.most,
                      command.takes == Takes::kInt ? "%.0f" : "%.2f");
  if (ImGui::IsItemDeactivated())
    client.Command(command.name,
                   Format("{}", command.takes == Takes::kInt ? std::round(number) : number));
}

}  // namespace statecraft
