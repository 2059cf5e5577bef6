#include "client/viewer/chat_box.h"

#include <algorithm>

#include "client/display/panels.h"
#include "client/session/session.h"
#include "client/viewer/labels.h"
#include "client/viewer/text_field.h"

namespace statecraft {

void ChatBox::Draw(Client& client, Time now) {
  constexpr size_t kMostLines = 8;
  constexpr std::chrono::seconds kShownFor{15};
  constexpr float kWidth = 420;
  while (std::optional<ChatLine> line = TakeChatOrRefusal(client.bulletin())) {
    if (prints_) PrintChat(*line);
    lines_.push_back({std::move(*line), now});
    if (lines_.size() > kMostLines) lines_.pop_front();
  }
  const auto latest = std::ranges::find_if(lines_.rbegin(), lines_.rend(),
                                           [](const auto& it) { return it.chat.announcement; });
  if (latest != lines_.rend() && now - latest->heard_at < std::chrono::seconds(4))
    Label({ImGui::GetIO().DisplaySize.x / 2, 150}, latest->chat.text, IM_COL32(255, 224, 102, 255),
          2);
  if (!typing_ && (lines_.empty() || now - lines_.back().heard_at > kShownFor)) return;
  if (opening_) ImGui::SetNextWindowFocus();
  BeginPanel("chat", {0, 1}, typing_ ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoInputs, 44);
  ImGui::PushTextWrapPos(kWidth);
  for (const auto& [chat, heard_at] : lines_) {
    if (!typing_ && now - heard_at > kShownFor) continue;
    ImGui::TextColored({0.55F, 0.85F, 1, 1}, "%s",
                       chat.name.empty() ? "*" : Legible(chat.name + ":"));
    ImGui::SameLine();
    ImGui::TextUnformatted(Legible(chat.text));
  }
  ImGui::PopTextWrapPos();
  if (typing_) {
    ImGui::SetNextItemWidth(kWidth);
    if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
    opening_ = false;
    if (TextField("##line", draft_, nullptr, ImGuiInputTextFlags_EnterReturnsTrue)) {
      if (draft_[0] != '\0') client.Say(draft_.data());
      draft_ = {};
      typing_ = false;
    }
  }
  ImGui::End();
}

}  // namespace statecraft
