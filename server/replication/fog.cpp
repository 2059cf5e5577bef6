#include "server/replication/fog.h"

#include <algorithm>

namespace statecraft {

namespace {

std::vector<const Entity*> WatchersOf(const Room& room, uint8_t team) {
  std::vector<const Entity*> watchers;
  for (const bool players : {true, false}) {
    for (const uint32_t slot : room.present()) {
      const Entity& it = room.entities()[slot];
      const bool played = it.player != kNoPlayer;
      // A dead player still looks on from where it fell.
      if (it.team == team && played == players && (played || it.hp > 0) &&
          watchers.size() < Fog::kMostWatchers)
        watchers.push_back(&it);
    }
  }
  return watchers;
}

// Whether any corner of the body shows, or its middle.
bool Sees(const Room& room, const Entity& watcher, const Entity& other) {
  const std::optional<Vec2>& range = room.game().view;
  if (range && !Box::Around(watcher.body.feet, *range + Vec2{1, 1}).Overlaps(other.body.Bounds()))
    return false;
  const Box box = other.body.Bounds().Grown({-0.02F, -0.02F});
  const std::array<Vec2, 5> points = {
      {box.Centre(), box.high, box.low, {box.low.x, box.high.y}, {box.high.x, box.low.y}}};
  return std::ranges::any_of(points, [&](Vec2 point) {
    return room.walls().CanSee(watcher.body.Centre(), point, {watcher.id, other.id});
  });
}

}  // namespace

bool Fog::Hides(const Room& room, const Entity& entity, uint8_t team) {
  const bool is_wall =
      entity.kind->solid && entity.kind->mover.type == MoverDefinition::Type::kFixed;
  if (is_wall || !IsMember({Who::Type::kEnemies}, team, entity)) return false;
  teams_.resize(room.game().teams.size());
  Team& it = teams_[team];
  if (std::exchange(it.step, room.step()) != room.step()) it.watchers = WatchersOf(room, team);
  it.sightings.resize(room.entities().size());
  Sighting& sighting = it.sightings[entity.slot];
  if (sighting.id != entity.id || room.step() >= sighting.next_step ||
      entity.placed_step + kLingerSteps > room.step()) {
    const bool seen = std::ranges::any_of(
        it.watchers, [&](const Entity* watcher) { return Sees(room, *watcher, entity); });
    sighting = {entity.id, room.step() + (seen ? kLingerSteps : 1), seen};
  }
  return !sighting.seen;
}

}  // namespace statecraft
