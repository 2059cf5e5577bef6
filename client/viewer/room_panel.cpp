#include "client/viewer/room_panel.h"

#include <algorithm>

#include "client/viewer/hud.h"
#include "client/viewer/labels.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

void DrawMachine(const EntityPose& room) {
  const Catalog::Kind& kind = *room.entity->kind;
  for (size_t layer = 0; layer < kind.layers.size(); ++layer) {
    if (layer > 0) ImGui::SameLine();
    ImGui::TextColored({1, 0.88F, 0.4F, 1}, "%s",
                       LayerAt(*room.entity, layer, room.step).state->name.c_str());
  }
  for (size_t index = kBuiltInValues; index < kind.values.size(); ++index) {
    const double value = ShownValue(*room.entity, index, room.step);
    if (kind.values[index].type == Catalog::Value::Type::kCooldown && value == 0) continue;
    ImGui::SameLine(0, 18);
    ImGui::TextUnformatted(ValueText(kind.values[index], value).c_str());
  }
}

std::string Minutes(double step) {
  const auto seconds = static_cast<int>(step / kStepsPerSecond);
  return Format("{}:{:02}", seconds / 60, seconds % 60);
}

}  // namespace

void RoomPanel::Draw(Client& client) {
  const std::optional<EntityPose> room = SampleRoom(client);
  const std::optional<Playhead>& playhead = client.playhead();
  const bool commands = !client.catalog().commands.empty() && (playhead || !client.spectating());
  if (!room && !commands) return;
  BeginPanel("room", {0.5F, 0}, ImGuiWindowFlags_NoNav);
  if (room) DrawMachine(*room);
  if (playhead) {
    ImGui::Text("%s of %s, at %gx", Minutes(client.clocks().others()).c_str(),
                Minutes(playhead->last_step).c_str(), playhead->speed);
  }
  if (playhead && !ImGui::IsAnyItemActive()) {
    numbers_["seek"] = client.clocks().others() / kStepsPerSecond;
    if (playhead->speed > 0) numbers_["speed"] = playhead->speed;
  }
  for (size_t index = 0; commands && index < client.catalog().commands.size(); ++index) {
    constexpr size_t kPerRow = 4;
    if (index % kPerRow != 0) ImGui::SameLine(0, 18);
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
    if (ImGui::Button(command.name.c_str())) client.Command(command.name);
    return;
  }
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(command.name.c_str());
  if (command.takes == Takes::kChoice || command.takes == Takes::kBool) {
    for (const std::string& choice : command.takes == Takes::kBool ? truths : command.choices) {
      ImGui::SameLine();
      if (ImGui::Button(choice.c_str())) client.Command(command.name, choice);
    }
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
