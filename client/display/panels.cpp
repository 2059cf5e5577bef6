#include "client/display/panels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "shared/base/format.h"

namespace statecraft {

namespace {

std::string ValueText(const Catalog::Value& about, double value) {
  using Type = Catalog::Value::Type;
  if (about.type == Type::kBool) return about.name + (value != 0 ? "  yes" : "  no");
  if (about.type == Type::kCooldown) return Format("{}  {:.0f} s", about.name, std::ceil(value));
  return Format("{}  {:.15g}", about.name, std::round(value * 100) / 100);
}

// Its shared text that is not empty.
std::vector<std::string> TextsOf(const Client& client, const RemoteEntity& entity) {
  const NamedValues& contents = client.bulletin().ContentsOf(entity.id);
  std::vector<std::string> texts;
  for (const Catalog::Content& about : entity.kind->contents) {
    const auto found = about.show == Show::kText ? contents.find(about.name) : contents.end();
    if (found != contents.end() && !found->second.text().empty())
      texts.push_back(about.name + "  " + found->second.text());
  }
  return texts;
}

std::vector<ScoreRow> ScoresOf(const Client& client, std::span<const EntityPose> poses) {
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
  std::vector<ScoreRow> rows;
  rows.reserve(members.size());
  for (const RosterMember* it : members) {
    rows.push_back({it->name + (it->away        ? " (away)"
                                : it->spectator ? " (watching)"
                                                : ""),
                    scores.contains(it->entity) ? Format("{:.0f}", scores[it->entity]) : "",
                    std::string(sides.size() > 1 ? teams[it->entity] : ""),
                    !client.spectating() && it->entity == client.focus()});
  }
  return rows;
}

void ReadRoom(const EntityPose& room, Panels& panels) {
  const Catalog::Kind& kind = *room.entity->kind;
  for (size_t layer = 0; layer < kind.layers.size(); ++layer)
    panels.room_states.push_back(LayerAt(*room.entity, layer, room.step).state->name);
  for (size_t index = kBuiltInValues; index < kind.values.size(); ++index) {
    const double value = ShownValue(*room.entity, index, room.step);
    if (kind.values[index].type != Catalog::Value::Type::kCooldown || value != 0)
      panels.room_values.push_back(ValueText(kind.values[index], value));
  }
}

std::string Minutes(double step) {
  const auto seconds = static_cast<int>(step / kStepsPerSecond);
  return Format("{}:{:02}", seconds / 60, seconds % 60);
}

const char* NoticeOf(const Client& client) {
  if (client.reconnecting()) return "Reconnecting...";
  if (client.download_progress() || client.replica().step() == 0) return "Loading...";
  return client.spectating() && client.focus() == 0 ? "Nobody is playing yet" : "";
}

}  // namespace

void PanelReader::AddGauge(const EntityPose& pose, size_t index, std::vector<Gauge>& gauges) {
  const Catalog::Value& about = pose.entity->kind->values[index];
  const double value = ShownValue(*pose.entity, index, pose.step);
  if (about.type != Catalog::Value::Type::kCooldown)
    return gauges.push_back({ValueText(about, value)});
  // Only its owner is told of a cooldown.
  if (!pose.entity->own) return;
  longest_.resize(pose.entity->kind->values.size());
  longest_[index] = value > 0 ? std::max(longest_[index], value) : 0;
  gauges.push_back(value > 0
                       ? Gauge{Format("{}  {:.1f} s", about.name, value), Gauge::Type::kCooling,
                               static_cast<float>(1 - value / longest_[index])}
                       : Gauge{about.name, Gauge::Type::kReady, 1});
}

Panels PanelReader::Read(const Client& client, const View& view) {
  const std::optional<Playhead>& playhead = client.playhead();
  const auto by_menu = [&](const Catalog::Command& it) {
    return IsSentByMenu(client.catalog(), it);
  };
  Panels panels{.scores = ScoresOf(client, view.poses()),
                .shows_commands = !std::ranges::all_of(client.catalog().commands, by_menu) &&
                                  (playhead || !client.spectating()),
                .notice = NoticeOf(client),
                .menus = MenusOf(client)};
  if (const EntityPose* focus = view.focus()) {
    const Catalog::Kind& kind = *focus->entity->kind;
    panels.character = (client.spectating() ? "watching " : "") + focus->entity->name;
    if (kind.max_hp > 0)
      panels.gauges.push_back(
          {Format("{} / {}", focus->hp, focus->max_hp), Gauge::Type::kHealth, HealthShare(*focus)});
    for (size_t index = kScoreValue; index < kind.values.size(); ++index) {
      if (index != kTeamValue && index != kind.max_hp_value) AddGauge(*focus, index, panels.gauges);
    }
    for (std::string& text : TextsOf(client, *focus->entity))
      panels.gauges.push_back({std::move(text)});
  }
  if (const std::optional<EntityPose> room = SampleRoom(client)) {
    ReadRoom(*room, panels);
    for (std::string& text : TextsOf(client, *room->entity))
      panels.room_values.push_back(std::move(text));
  }
  if (playhead)
    panels.playhead = Format("{} of {}, at {}x", Minutes(client.clocks().others()),
                             Minutes(playhead->last_step), playhead->speed);
  return panels;
}

std::optional<ChatLine> TakeChatOrRefusal(Bulletin& bulletin) {
  while (const std::optional<CommandAnswer> answer = bulletin.TakeAnswer()) {
    if (!answer->refusal.empty())
      bulletin.Add(ChatLine{.text = answer->command + ": " + answer->refusal});
  }
  return bulletin.TakeChat();
}

}  // namespace statecraft
