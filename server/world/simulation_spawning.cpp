// How entities come into a room, and leave it.
#include <algorithm>
#include <utility>

#include "server/world/circles.h"
#include "server/world/simulation.h"
#include "shared/machine/runner.h"

namespace statecraft {

bool Simulation::Add(const Spawn& spawn, Vec2 velocity, EntityRef owner) {
  if (made_now_ == kMostSpawnsPerStep || made_ >= game_->spawn_limit) return false;
  ++made_now_;
  ++made_;
  births_.push_back({spawn, velocity, owner, kNoPlayer, true});
  return true;
}

void Simulation::Remove(Entity& entity) {
  if (entity.player == kNoPlayer && !entity.kind->is_room) MarkLeaving(entity);
}

void Simulation::MarkLeaving(Entity& entity) {
  if (!std::exchange(entity.leaving, true)) leaving_.push_back(entity.slot);
}

void Simulation::Become(Entity& entity, const Kind& kind) {
  if (entity.kind->is_room) return;
  if (std::exchange(entity.next_kind, &kind) == nullptr) becoming_.push_back(entity.ref());
}

void Simulation::RemoveAndSpawn() {
  if (game_->room != nullptr && own_.id == 0) Make({{.kind = game_->room}});
  Transform();
  for (const uint32_t slot : leaving_) {
    obstacles_->Remove(entities_[slot]);
    Bury(entities_[slot]);
  }
  leaving_.clear();

  // What the newborn ask for in their enter hooks waits for the next step.
  being_born_.swap(births_);
  made_now_ = 0;
  for (const Birth& birth : being_born_) Make(birth);
  being_born_.clear();
  // A whole map's worth is not kept.
  if (std::exchange(repopulated_, false)) being_born_.shrink_to_fit();
  ListPresent();
}

// Each takes a slot, so those beyond a step's limit of spawns wait for the next.
void Simulation::Transform() {
  std::erase_if(becoming_, [&](EntityRef ref) {
    Entity* old = Find(ref);
    if (old == nullptr || old->leaving) return true;
    if (made_now_ == kMostSpawnsPerStep) return false;
    ++made_now_;
    if (old->made_by_action) ++made_;
    const Kind& kind = *old->next_kind;
    const bool keeps_team =
        !kind.team || (old->player != kNoPlayer && !game_->player_teams.empty());
    Spawn spawn{&kind, old->body.feet, old->heading, {}, keeps_team ? old->team : kind.team};
    births_.push_back({std::move(spawn),
                       {},
                       old->owner,
                       old->player,
                       old->made_by_action,
                       old->origin,
                       old->slot});
    MarkLeaving(*old);
    return true;
  });
}

void Simulation::Bury(Entity& entity) {
  entity.present = false;
  --counts_[entity.kind->index];
  if (entity.made_by_action) --made_;
  // Until no client can still be told of the old entity.
  resting_.Push({entity.slot, step() + kHistorySteps + 1});
  changes_.push_back({.type = Change::Type::kRemoved, .slot = entity.slot});
}

void Simulation::ListPresent() {
  neighbours_->OnRegrouped();
  present_.clear();
  for (const Entity& entity : entities_) {
    if (entity.present) present_.push_back(entity.slot);
  }
}

Entity& Simulation::TakeSlot() {
  if (resting_.empty() || resting_.front().free_step > step()) {
    Entity& added = entities_.emplace_back();
    added.slot = entities_.size() - 1;
    return added;
  }
  Entity& entity = entities_[resting_.front().slot];
  resting_.Pop();
  // The old entity's lists are kept for their memory.
  Entity fresh;
  fresh.slot = entity.slot;
  fresh.values = std::move(entity.values);
  fresh.struck = std::move(entity.struck);
  fresh.struck.clear();
  return entity = std::move(fresh);
}

Spawn Simulation::StartFor(PlayerId id) const {
  std::optional<uint8_t> team = records_[id].team;
  if (!team && !game_->player_teams.empty()) {
    team = *std::ranges::min_element(game_->player_teams, {}, [&](uint8_t candidate) {
      return std::ranges::count_if(players_, [&](const Player& other) {
        return other.character.id != 0 && entities_[other.character.slot].team == candidate;
      });
    });
  }
  const std::vector<Spawn>& starts = map_->starts;
  size_t tried = 0;
  const auto next = [&]() -> const Spawn& { return starts[(id + tried) % starts.size()]; };
  while (team && tried < starts.size() && next().team.value_or(*team) != *team) ++tried;
  Spawn start = next();
  if (team) start.team = team;
  if (!entrance_.empty()) start.feet = entrance_[id % entrance_.size()];
  if (const Kind* kind = records_[id].kind; kind != nullptr && kind != start.kind) {
    start.kind = kind;
    start.overrides.clear();
  }
  return start;
}

void Simulation::Shape(Entity& entity, const Spawn& spawn) {
  const Kind& kind = *spawn.kind;
  entity.behaviour = &kind.behaviour;
  entity.stage = this;
  entity.values = kind.behaviour.initial_values;
  for (const auto& [parameter, value] : spawn.overrides)
    entity.values[parameter->slot] = entity.values[parameter->target] = value;
  entity.kind = &kind;
  entity.present = true;
  entity.hp = kind.max_hp;
  const Spawn& placed = entity.origin != nullptr ? *entity.origin : spawn;
  entity.destination = placed.destination;
  entity.track = placed.track.get();
  entity.target_distance = kNoTargetDistance;
  entity.team = spawn.team.value_or(
      kind.team.value_or(entity.player != kNoPlayer ? 0 : game_->teams.size() - 1));
  entity.body.shape = ShapeOf(spawn.size == Vec2{} ? kind.size : spawn.size, game_->top_down);
  Teleport(entity, spawn.feet);
  entity.home = entity.body.feet;
  entity.Face(spawn.heading);
  ++counts_[kind.index];
}

void Simulation::Make(const Birth& birth) {
  const bool played = birth.player != kNoPlayer;
  Entity& entity = TakeSlot();
  // After 2^32 births the ids come round, but never to 0.
  entity.id = last_id_ = std::max(last_id_ + 1, 1U);
  entity.player = birth.player;
  entity.owner = birth.owner;
  entity.made_by_action = birth.by_action;
  entity.origin = birth.origin;
  Shape(entity, played && !birth.heir_to ? StartFor(birth.player) : birth.spawn);
  entity.Drive(birth.velocity);
  if (!entity.roams() && birth.velocity.y != 0) entity.Launch(birth.velocity.y);

  KeptValues unplayed;
  KeptValues& kept_values = played ? records_[birth.player].kept_values : unplayed;
  if (birth.heir_to) {
    kept_values.TakeFrom(entities_[*birth.heir_to]);
    entity.home = entities_[*birth.heir_to].home;
  }
  if (played || birth.heir_to) kept_values.GiveTo(entity);
  if (played) players_[birth.player].character = entity.ref();
  if (entity.kind->is_room) own_ = entity.ref();
  obstacles_->Add(entity);
  changes_.push_back({.type = Change::Type::kSpawned, .slot = entity.slot});
  StartMachines(entity);
}

}  // namespace statecraft
