#include "server/world/population.h"

#include <algorithm>
#include <utility>

namespace statecraft {

Entity* Population::Find(Entity& self, Who who) {
  if (who.type == Who::Type::kSelf) return &self;
  if (who.type == Who::Type::kTarget) return Find(self.target);
  return Find(who.type == Who::Type::kOwner ? self.owner : self.attacker);
}

bool Population::Add(const Spawn& spawn, Vec2 velocity, EntityRef owner) {
  if (made_now_ == Room::kMostSpawnsPerStep || made_ >= game_->spawn_limit) return false;
  ++made_now_;
  ++made_;
  births_.push_back({.spawn = spawn, .velocity = velocity, .owner = owner, .by_action = true});
  return true;
}

void Population::Remove(Entity& entity) {
  if (entity.player == kNoPlayer && !entity.kind->is_room) MarkLeaving(entity);
}

void Population::RemoveCharacter(PlayerId player, EntityRef character) {
  std::erase_if(births_, [&](const Birth& birth) { return birth.player == player; });
  Entity* entity = Find(character);
  if (entity == nullptr) return;
  entity->player = kNoPlayer;
  entity->input = {};
  MarkLeaving(*entity);
}

void Population::MarkLeaving(Entity& entity) {
  if (!std::exchange(entity.leaving, true)) leaving_.push_back(entity.slot);
}

void Population::Become(Entity& entity, const Kind& kind) {
  if (entity.kind->is_room) return;
  if (std::exchange(entity.next_kind, &kind) == nullptr) becoming_.push_back(entity.ref());
}

void Population::Settle(uint32_t step, const std::function<void(Entity&)>& on_removed,
                        const std::function<void(const Birth&)>& make) {
  for (const uint32_t slot : leaving_) {
    Entity& entity = entities_[slot];
    on_removed(entity);
    assert(counts_[entity.kind->index] > 0 && (made_ > 0 || !entity.made_by_action));
    --counts_[entity.kind->index];
    if (entity.made_by_action) --made_;
    Retire(entity, step);
  }
  leaving_.clear();
  // What the newborn ask for in their enter hooks waits for the next step.
  being_born_.swap(births_);
  made_now_ = 0;
  for (const Birth& birth : being_born_) make(birth);
  being_born_.clear();
  // A whole map's worth is not kept.
  if (std::exchange(repopulated_, false)) being_born_.shrink_to_fit();
  ListPresent();
}

// Each heir takes a slot, so those beyond a step's limit of spawns wait for the next.
void Population::QueueHeirs(
    const std::function<std::optional<Vec2>(const Entity&, const Kind&)>& place) {
  std::erase_if(becoming_, [&](EntityRef ref) {
    Entity* old = Find(ref);
    if (old == nullptr || old->leaving) return true;
    if (made_now_ == Room::kMostSpawnsPerStep) return false;
    const Kind& kind = *old->next_kind;
    const std::optional<Vec2> feet = place(*old, kind);
    if (!feet) return false;
    ++made_now_;
    if (old->made_by_action) ++made_;
    const bool keeps_team =
        !kind.team || (old->player != kNoPlayer && !game_->player_teams.empty());
    births_.push_back({.spawn = {.kind = &kind,
                                 .feet = *feet,
                                 .heading = old->heading,
                                 .team = keeps_team ? old->team : kind.team},
                       .owner = old->owner,
                       .player = old->player,
                       .by_action = old->made_by_action,
                       .origin = old->origin,
                       .heir_to = old->slot});
    MarkLeaving(*old);
    return true;
  });
}

void Population::Retire(Entity& entity, uint32_t step) {
  entity.present = false;
  // Until no client can still be told of the old entity.
  resting_.Push({entity.slot, step + kHistorySteps + 1});
}

void Population::ListPresent() {
  present_.clear();
  for (const Entity& entity : entities_) {
    if (entity.present) present_.push_back(entity.slot);
  }
}

Entity& Population::TakeSlot(uint32_t step) {
  if (resting_.empty() || resting_.front().free_step > step) {
    Entity& added = entities_.emplace_back();
    added.slot = entities_.size() - 1;
    return added;
  }
  Entity& entity = entities_[resting_.front().slot];
  resting_.Pop();
  assert(!entity.present);
  // The old entity's lists are kept for their memory.
  Entity fresh;
  fresh.slot = entity.slot;
  fresh.values = std::move(entity.values);
  fresh.struck = std::move(entity.struck);
  fresh.struck.clear();
  return entity = std::move(fresh);
}

Entity& Population::Create(const Birth& birth, uint32_t step) {
  Entity& entity = TakeSlot(step);
  // After 2^32 births the ids come round, but never to 0.
  entity.id = last_id_ = std::max(last_id_ + 1, 1U);
  entity.player = birth.player;
  entity.owner = birth.owner;
  entity.made_by_action = birth.by_action;
  entity.origin = birth.origin;
  return entity;
}

void Population::Count(const Entity& entity) {
  ++counts_[entity.kind->index];
  if (entity.kind->is_room) own_ = entity.ref();
}

void Population::SetGame(const Game& game) {
  game_ = &game;
  counts_.assign(game.kinds.size(), 0);
}

void Population::Populate(const Map& map) {
  repopulated_ = true;
  entities_.reserve(map.spawns.size() + std::min<size_t>(game_->room_size, map.starts.size()) + 1);
  for (const Spawn& spawn : map.spawns) AddFromMap(spawn);
}

void Population::Clear() {
  std::optional<Entity> stays;
  if (own() != nullptr) stays = std::move(*own());
  entities_.clear();
  births_.clear();
  leaving_.clear();
  becoming_.clear();
  resting_ = {};
  made_ = made_now_ = 0;
  if (stays) entities_.emplace_back(std::move(*stays)).slot = own_.slot = 0;
  ListPresent();
}

void Population::Revise(uint32_t step, const std::function<bool(Birth&)>& keeps_birth,
                        const std::function<bool(Entity&)>& keeps_entity) {
  leaving_.clear();
  std::erase_if(births_, [&](Birth& birth) { return !keeps_birth(birth); });
  made_ = std::ranges::count(births_, true, &Birth::by_action);
  made_now_ = 0;
  for (const uint32_t slot : present_) {
    Entity& entity = entities_[slot];
    if (!keeps_entity(entity)) {
      Retire(entity, step);
    } else if (entity.made_by_action) {
      ++made_;
    }
  }
  ListPresent();
  std::erase_if(becoming_, [&](EntityRef ref) {
    const Entity* entity = Find(ref);
    return entity == nullptr || entity->next_kind == nullptr;
  });
  if (own() == nullptr) own_ = {};
}

}  // namespace statecraft
