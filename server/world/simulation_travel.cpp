// How a room goes over to another map.
#include <algorithm>
#include <utility>

#include "server/world/simulation.h"

namespace statecraft {

void Simulation::SetScene(const Map& map) {
  map_ = &map;
  level_ = map.level.get();
  neighbours_.emplace(*game_, entities_);
  obstacles_.emplace(*level_, entities_);
  navigator_ = {};
  combat_ = {};
  counts_.assign(game_->kinds.size(), 0);
}

void Simulation::Repopulate() {
  repopulated_ = true;
  entities_.reserve(map_->spawns.size() + std::min<size_t>(game_->room_size, map_->starts.size()) +
                    1);
  for (const Spawn& spawn : map_->spawns) births_.push_back({.spawn = spawn, .origin = &spawn});
  for (PlayerId id = 0; id < players_.size(); ++id) {
    if (players_[id].seated) births_.push_back({.player = id});
  }
}

void Simulation::Arrive(const MapChange& change) {
  for (PlayerId id = 0; id < players_.size(); ++id) {
    PlayerRecord& record = records_[id];
    if (const Entity* character = Find(std::exchange(players_[id].character, {}))) {
      record.kept_values.TakeFrom(*character);
      record.kind = character->next_kind != nullptr ? character->next_kind : character->kind;
      record.team = character->team;
    }
    if (change.keep) continue;
    record.kept_values = {.saved = std::move(record.kept_values.saved)};
    record.kind = nullptr;
    record.team.reset();
  }

  // The room's own entity stays, in the first slot.
  std::optional<Entity> stays;
  if (own() != nullptr) stays = std::move(*own());
  std::erase_if(changes_, [&](const Change& it) { return !stays || it.slot != stays->slot; });
  for (Change& it : changes_) it.slot = 0;
  entities_.clear();
  births_.clear();
  leaving_.clear();
  becoming_.clear();
  resting_ = {};
  made_ = made_now_ = 0;
  SetScene(game_->maps[change.to.map]);
  ++scene_;
  entrance_ = change.to.place ? map_->places[*change.to.place] : std::vector<Vec2>();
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
