#include "client/viewer/hud.h"

#include <map>
#include <set>

#include "client/viewer/labels.h"
#include "client/viewer/placement.h"
#include "client/viewer/team_colours.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr float kBarWidth = 190;

float HealthShare(const EntityPose& pose) {
  return std::clamp(static_cast<float>(pose.hp) / static_cast<float>(pose.entity->kind->max_hp),
                    0.0F, 1.0F);
}

void Bar(float share, const std::string& text, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colour);
  ImGui::ProgressBar(share, {kBarWidth, 0}, "");
  ImGui::PopStyleColor();
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::GetWindowDrawList()->AddText({corner.x + 6, corner.y + 3}, IM_COL32_WHITE, text.c_str());
}

void DrawScores(const Client& client, std::span<const EntityPose> poses) {
  constexpr size_t kMostListed = 8;
  std::map<uint32_t, double> scores;
  std::map<uint32_t, std::string_view> teams;
  std::set<std::string_view> sides;
  for (const EntityPose& pose : poses) {
    if (pose.entity->name.empty()) continue;
    scores[pose.entity->id] = ShownValue(*pose.entity, kScoreValue, pose.step);
    sides.insert(teams[pose.entity->id] = TeamAt(client.catalog(), *pose.entity, pose.step));
  }
  std::vector<const RosterMember*> members;
  for (const RosterMember& member : client.bulletin().roster()) members.push_back(&member);
  std::ranges::stable_sort(members, {}, [&](const RosterMember* it) {
    return scores.contains(it->entity) ? -scores[it->entity] : 1e99;
  });
  BeginPanel("scores", {1, 0});
  ImGui::TextDisabled("%s, %s", client.catalog().game.c_str(), client.room().c_str());
  if (!client.invite().empty()) ImGui::Text("invite: %s", client.invite().c_str());
  for (const RosterMember* it : std::span(members).first(std::min(members.size(), kMostListed))) {
    const bool own = !client.spectating() && it->entity == client.focus();
    const std::string score =
        scores.contains(it->entity) ? Format("{:.0f}", scores[it->entity]) : "";
    ImGui::TextColored(own ? ImVec4(1, 0.88F, 0.4F, 1) : ImVec4(1, 1, 1, 1), "%6s  %s%s",
                       score.c_str(), it->name.c_str(),
                       it->away        ? " (away)"
                       : it->spectator ? " (watching)"
                                       : "");
    if (sides.size() < 2) continue;
    ImGui::SameLine();
    ImGui::TextDisabled("%s", std::string(teams[it->entity]).c_str());
  }
  if (members.size() > kMostListed)
    ImGui::TextDisabled("and %zu more", members.size() - kMostListed);
  ImGui::End();
}

}  // namespace

void DrawNameplates(const Catalog& catalog, std::span<const EntityPose> poses,
                    const Painter& painter, const Camera& camera) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const EntityPose& pose : poses) {
    const RemoteEntity& entity = *pose.entity;
    if (!camera.view().Grown({2, 2}).Contains(FeetOf(pose))) continue;
    const ImVec2 head = camera.ToScreen(painter.AboveHead(pose));
    if (pose.hp > 0 && pose.hp < entity.kind->max_hp) {
      const float half = std::round(std::clamp(entity.size.x, 0.8F, 3.0F) * camera.zoom() / 2);
      list.AddRectFilled({head.x - half - 1, head.y - 6}, {head.x + half + 1, head.y},
                         IM_COL32(27, 22, 38, 230));
      list.AddRectFilled(
          {head.x - half, head.y - 5}, {head.x - half + 2 * half * HealthShare(pose), head.y - 1},
          entity.name.empty() ? IM_COL32(240, 67, 90, 255) : IM_COL32(110, 220, 110, 255));
    }
    if (!entity.name.empty())
      Label({head.x, head.y - 7}, entity.name,
            TeamColour(catalog, pose)
                .value_or(entity.own ? IM_COL32(255, 224, 102, 255) : IM_COL32_WHITE));
  }
}

std::string ValueText(const Catalog::Value& about, double value) {
  using Type = Catalog::Value::Type;
  if (about.type == Type::kBool) return about.name + (value != 0 ? "  yes" : "  no");
  if (about.type == Type::kCooldown) return Format("{}  {:.0f} s", about.name, std::ceil(value));
  return Format("{}  {:.9g}", about.name, std::round(value * 100) / 100);
}

void Hud::DrawValue(const EntityPose& pose, size_t index) {
  using Type = Catalog::Value::Type;
  const Catalog::Value& about = pose.entity->kind->values[index];
  const double value = ShownValue(*pose.entity, index, pose.step);
  if (about.type != Type::kCooldown) return ImGui::TextUnformatted(ValueText(about, value).c_str());
  // Only its owner is told of a cooldown.
  if (!pose.entity->own) return;
  longest_.resize(pose.entity->kind->values.size());
  longest_[index] = value > 0 ? std::max(longest_[index], value) : 0;
  Bar(value > 0 ? static_cast<float>(1 - value / longest_[index]) : 1,
      value > 0 ? Format("{}  {:.1f} s", about.name, value) : about.name,
      value > 0 ? IM_COL32(90, 90, 130, 255) : IM_COL32(50, 110, 190, 255));
}

void Hud::Draw(const Client& client, std::span<const EntityPose> poses, const EntityPose* focus,
               const std::string& help, bool with_scores) {
  if (focus != nullptr) {
    const Catalog::Kind& kind = *focus->entity->kind;
    BeginPanel("character", {0, 0});
    ImGui::Text("%s%s", client.spectating() ? "watching " : "", focus->entity->name.c_str());
    if (kind.max_hp > 0)
      Bar(HealthShare(*focus), Format("{} / {}", focus->hp, kind.max_hp),
          IM_COL32(205, 55, 75, 255));
    for (size_t index = kScoreValue; index < kind.values.size(); ++index) {
      if (index != kTeamValue) DrawValue(*focus, index);
    }
    ImGui::End();
  }
  if (with_scores) DrawScores(client, poses);
  BeginPanel("help", {0.5F, 1});
  ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x - 44);
  ImGui::Text("%s   chat: Enter   debug: F1   leave: Esc",
              client.spectating() ? "next player: Tab" : help.c_str());
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace statecraft
