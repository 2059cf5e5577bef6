#include "server/world/group_totals.h"

#include <algorithm>

namespace statecraft {
namespace {

// Such a count is kept up to date anyway.
std::optional<size_t> KindCounted(const Game& game, const GroupQuery& query) {
  const Who who = game.Group(query.group);
  if (query.value || who.type != Who::Type::kKind) return std::nullopt;
  return who.index;
}

Entity* Subject(const Entity& asker, GroupQuery::Type type, Population& population) {
  using enum GroupQuery::Type;
  if (type == kRoom) return population.own();
  return population.Find(type == kAttacker ? asker.attacker
                         : type == kTarget ? asker.target
                                           : asker.owner);
}

}  // namespace

void GroupTotals::Tally::Add(const Tally& more) {
  if (more.members == 0) return;
  highest = members == 0 ? more.highest : std::max(highest, more.highest);
  members += more.members;
  sum = std::clamp(sum + more.sum, -kLargestValue, kLargestValue);
}

void GroupTotals::Take(const Game& game, Population& population) {
  tallies_.resize(game.shared_names.group_queries.size());
  for (size_t index = 0; index < tallies_.size(); ++index) {
    const GroupQuery& query = game.shared_names.group_queries[index];
    if (GroupQuery::IsOfOne(query.type) || KindCounted(game, query)) continue;
    Who group = game.Group(query.group);
    // Which teams those are depends on who asks.
    if (group.type == Who::Type::kEnemies || group.type == Who::Type::kAllies)
      group.type = Who::Type::kEveryone;
    tallies_[index] = {};
    for (const uint32_t slot : population.present()) {
      Entity& entity = population.At(slot);
      if (!IsMember(group, 0, entity)) continue;
      const double value = query.value ? (*query.value)(entity) : 1;
      tallies_[index][entity.team].Add({1, value, value});
    }
  }
}

double GroupTotals::Answer(Entity& asker, size_t query, const Game& game,
                           Population& population) const {
  const GroupQuery& it = game.shared_names.group_queries[query];
  if (GroupQuery::IsOfOne(it.type)) {
    Entity* other = Subject(asker, it.type, population);
    return other != nullptr ? (*it.value)(*other) : 0;
  }
  if (const std::optional<size_t> kind = KindCounted(game, it)) return population.CountOf(*kind);
  const Who::Type group = game.Group(it.group).type;
  Tally all;
  for (size_t team = 0; team < game.teams.size() && query < tallies_.size(); ++team) {
    const bool own = team == asker.team;
    const bool left_out =
        (group == Who::Type::kEnemies && own) || (group == Who::Type::kAllies && !own);
    if (!left_out) all.Add(tallies_[query][team]);
  }
  if (it.type == GroupQuery::Type::kAny) return all.sum > 0 ? 1 : 0;
  if (it.type == GroupQuery::Type::kAll) return all.sum == all.members ? 1 : 0;
  return it.type == GroupQuery::Type::kHighest ? all.highest : all.sum;
}

}  // namespace statecraft
