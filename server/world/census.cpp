#include "server/world/census.h"

#include <algorithm>

#include "server/world/room.h"

namespace statecraft {
namespace {

// Such a count is kept up to date anyway.
std::optional<size_t> KindCounted(const Game& game, const Survey& survey) {
  const Who who = game.Group(survey.group);
  if (survey.value || who.type != Who::Type::kKind) return std::nullopt;
  return who.index;
}

}  // namespace

void Census::Tally::Add(const Tally& more) {
  if (more.members == 0) return;
  highest = members == 0 ? more.highest : std::max(highest, more.highest);
  members += more.members;
  sum = std::clamp(sum + more.sum, -kLargestValue, kLargestValue);
}

void Census::Take(Room& room) {
  const Game& game = room.game();
  tallies_.resize(game.glossary.surveys.size());
  for (size_t index = 0; index < tallies_.size(); ++index) {
    const Survey& survey = game.glossary.surveys[index];
    if (survey.type == Survey::Type::kRoom || KindCounted(game, survey)) continue;
    Who group = game.Group(survey.group);
    // Which teams those are depends on who asks.
    if (group.type == Who::Type::kEnemies || group.type == Who::Type::kAllies)
      group.type = Who::Type::kEveryone;
    tallies_[index] = {};
    for (const uint32_t slot : room.present()) {
      Entity& entity = room.At(slot);
      if (!IsMember(group, 0, entity)) continue;
      const double value = survey.value ? (*survey.value)(entity) : 1;
      tallies_[index][entity.team].Add({1, value, value});
    }
  }
}

double Census::Answer(Entity& asker, size_t survey) const {
  Room& room = asker.room();
  const Survey& it = room.game().glossary.surveys[survey];
  if (it.type == Survey::Type::kRoom) return (*it.value)(*room.own());
  if (const std::optional<size_t> kind = KindCounted(room.game(), it)) return room.CountOf(*kind);
  const Who::Type group = room.game().Group(it.group).type;
  Tally all;
  for (size_t team = 0; team < room.game().teams.size() && survey < tallies_.size(); ++team) {
    if (group != (team == asker.team ? Who::Type::kEnemies : Who::Type::kAllies))
      all.Add(tallies_[survey][team]);
  }
  if (it.type == Survey::Type::kAny) return all.sum > 0 ? 1 : 0;
  if (it.type == Survey::Type::kAll) return all.sum == all.members ? 1 : 0;
  return it.type == Survey::Type::kHighest ? all.highest : all.sum;
}

}  // namespace statecraft
