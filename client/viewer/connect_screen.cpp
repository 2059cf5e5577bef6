#include "client/viewer/connect_screen.h"

#include "client/viewer/labels.h"
#include "client/viewer/text_field.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr float kWidth = 380;

void BeginDialog() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  Label({screen.x / 2, screen.y / 2 - 190}, "Statecraft", IM_COL32(255, 224, 102, 255), 4);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(46, 41, 64, 255));
  BeginPanel("connect", {0.5F, 0.5F}, ImGuiWindowFlags_None);
  ImGui::PopStyleColor();
}

bool Pressed(ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false); }

std::string AddressOf(const SessionOptions& options) {
  return options.server.empty() ? HostPort().ToString() : options.server;
}

}  // namespace

ConnectScreen::ConnectScreen(const SessionOptions& options, std::string message,
                             std::vector<ListedRoom> rooms)
    : spectate_(options.client.spectate),
      private_(options.client.make_private),
      rooms_(std::move(rooms)),
      message_(std::move(message)) {
  const std::string server = AddressOf(options);
  server.copy(server_.data(), server_.size() - 1);
  options.client.name.copy(name_.data(), name_.size() - 1);
  options.client.invite.copy(invite_.data(), invite_.size() - 1);
  options.client.password.copy(password_.data(), password_.size() - 1);
  options.client.room.copy(room_.data(), room_.size() - 1);
}

bool ConnectScreen::Draw(SessionOptions& options) {
  BeginDialog();
  ImGui::PushItemWidth(kWidth - 70);
  TextField("server", server_);
  TextField("name", name_);
  TextField("room", room_, "any free seat");
  TextField("invite", invite_, "a private room's code");
  TextField("password", password_, "if the server has one", ImGuiInputTextFlags_Password);
  ImGui::PopItemWidth();
  if (!rooms_.empty() && ImGui::BeginListBox("##rooms", {kWidth, 90})) {
    for (const ListedRoom& room : rooms_) {
      ImGui::PushID(&room);
      if (ImGui::Selectable("")) room_[room.name.copy(room_.data(), room_.size() - 1)] = '\0';
      ImGui::SameLine();
      ImGui::Text("%s  %u/%u  %s%s", Legible(room.name), room.players, room.seats,
                  Legible(room.state), room.locked ? " (locked)" : "");
      ImGui::PopID();
    }
    ImGui::EndListBox();
  }
  ImGui::Checkbox("only watch", &spectate_);
  ImGui::SameLine();
  ImGui::Checkbox("make a private room", &private_);
  ImGui::SameLine();
  const bool lists = ImGui::Button("List rooms");
  const bool asked = ImGui::Button("Connect", {kWidth, 28}) || Pressed(ImGuiKey_Enter);
  ImGui::PushTextWrapPos(kWidth + 10);
  if (!message_.empty()) ImGui::TextColored({1, 0.62F, 0.55F, 1}, "%s", Legible(message_));
  ImGui::PopTextWrapPos();
  ImGui::End();
  if (!asked && !lists) return false;
  options.client.lists_rooms = lists;
  options.client.invite = invite_.data();
  options.client.password = password_.data();
  options.client.make_private = private_;
  // They were given for the server that was named with them.
  if (AddressOf(options) != server_.data()) {
    options.client.token.clear();
    options.client.server_key.reset();
  }
  options.server = server_.data();
  options.client.name = name_.data();
  options.client.room = room_.data();
  options.client.spectate = spectate_;
  return true;
}

bool DrawJoining(Session& session) {
  BeginDialog();
  if (const auto progress = session.client().download_progress()) {
    const auto [done, all] = *progress;
    ImGui::TextUnformatted("Downloading the map and art");
    ImGui::ProgressBar(static_cast<float>(done) / static_cast<float>(std::max<size_t>(all, 1)),
                       {kWidth, 0}, Format("{} of {} kB", done / 1000, all / 1000).c_str());
  } else {
    ImGui::Text("Connecting to %s", Legible(session.server().ToString()));
  }
  const bool cancelled = ImGui::Button("Cancel", {kWidth, 28}) || Pressed(ImGuiKey_Escape);
  ImGui::End();
  return cancelled;
}

}  // namespace statecraft
