// How a room goes over to another map.
#include <algorithm>
#include <utility>

#include "server/world/room.h"

namespace statecraft {

void Room::SetScene(const Map& map) {
  map_ = &map;
  level_ = map.level.get();
  neighbours_.emplace(*game_, entities_);
  obstacles_.emplace(*level_, entities_);
  navigator_ = {};
  combat_ = {};
  counts_.assign(game_->kinds.size(), 0);
}

void Room::Repopulate() {
  repopulated_ = true;
  entities_.reserve(map_->spawns.size() + std::min<size_t>(game_->room_size, map_->starts.size()) +
                    1);
  for (const Spawn& spawn : map_->spawns) births_.push_back({.spawn = spawn, .origin = &spawn});
  for (PlayerId id = 0; id < players_.size(); ++id) {
    if (players_[id].seated) births_.push_back({.player = id});
  }
}

void Room::Arrive(const Journey& journey) {
  for (PlayerId id = 0; id < players_.size(); ++id) {
    Dossier& dossier = dossiers_[id];
    if (const Entity* character = Find(std::exchange(players_[id].character, {}))) {
      dossier.keepsakes.TakeFrom(*character);
      dossier.kind = character->next_kind != nullptr ? character->next_kind : character->kind;
      dossier.team = character->team;
    }
    if (journey.keep) continue;
    dossier.keepsakes = {.saved = std::move(dossier.keepsakes.saved)};
    dossier.kind = nullptr;
    dossier.team.reset();
  }

  // The room's own entity stays, in the first slot.
  std::optional<Entity> stays;
  if (own() != nullptr) stays = std::move(*own());
  std::erase_if(changes_, [&](const Change& it) { return !stays || it.slot != stays->slot; });
  for (Change& change : changes_) change.slot = 0;
  entities_.clear();
  births_.clear();
  leaving_.clear();
  becoming_.clear();
  resting_ = {};
  made_ = made_now_ = 0;
  SetScene(game_->maps[journey.to.map]);
  ++scene_;
  entrance_ = journey.to.place ? map_->places[*journey.to.place] : std::vector<Vec2>();
  if (stays) {
    Entity& entity = entities_.emplace_back(std::move(*stays));
    entity.slot = own_.slot = 0;
    entity.target = entity.owner = entity.attacker = {};
    entity.struck.clear();
    Teleport(entity, {});
    ++counts_[entity.kind->index];
  }
  Repopulate();
  ListPresent();
}

}  // namespace statecraft
