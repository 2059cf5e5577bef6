#include "server/world/room.h"

#include <bit>

#include "server/behaviour/runner.h"
#include "server/world/circles.h"
#include "shared/base/prefetch.h"

namespace statecraft {
namespace {

// How far below a side-view map a body has fallen out of it.
constexpr float kLostDepth = 4;

}  // namespace

Room::Room(std::shared_ptr<const Game> game, uint64_t seed)
    : Stage(seed),
      game_(std::move(game)),
      map_(&game_->maps.front()),
      level_(map_->level.get()),
      neighbours_(*game_, entities_),
      obstacles_(*level_, entities_),
      counts_(game_->kinds.size()) {
  entities_.reserve(map_->spawns.size() + std::min<size_t>(game_->room_size, map_->starts.size()));
  for (const Spawn& spawn : map_->spawns) births_.push_back({spawn});
}

void Room::Warm() const {
  // A larger room would not fit in the cache.
  constexpr size_t kMostEntities = 2048;
  if (present_.size() > kMostEntities) return;
  for (const uint32_t slot : present_) {
    const Entity& entity = entities_[slot];
    Prefetch(&entity, &entity.layers[1]);
    Prefetch(&entity.body, &entity.invulnerable_until);
  }
  PrefetchAll(players_);
  for (const uint32_t slot : present_) __builtin_prefetch(entities_[slot].values.data());
}

void Room::Step() {
  BeginStep();
  changes_.clear();
  neighbours_.BeginStep();

  for (Player& player : players_) {
    if (Entity* character = Find(player.character)) ApplyInput(player, *character, *game_);
  }
  for (const uint32_t slot : present_) {
    if (!entities_[slot].kind->circles.empty()) SenseCircles(entities_[slot]);
  }
  for (const uint32_t slot : present_) StepMachines(entities_[slot]);
  navigator_.Search(*this);

  if (!obstacles_.empty()) obstacles_.MoveScenery(present_);
  for (const uint32_t slot : present_) Move(entities_[slot]);
  neighbours_.OnMoved();

  combat_.Remember(*this);
  combat_.Resolve(*this);

  if (!births_.empty() || !leaving_.empty()) RemoveAndSpawn();
}

void Room::Move(Entity& entity) {
  if (obstacles_.empty() && !entity.near_obstacles) {
    StepMover(entity.body, entity.kind->mover, *level_);
  } else if (!obstacles_.Move(entity)) {
    Lose(entity);
  }
  if (entity.body.grounded) entity.grounded_step = step();
  if (entity.body.feet.y < -kLostDepth) Lose(entity);
}

// For whoever is crushed, or falls out of the map.
void Room::Lose(Entity& entity) {
  if (entity.kind->max_hp > 0) {
    entity.hp = 0;
  } else if (entity.player != kNoPlayer || (entity.kind->mover.loose() && !entity.made_by_action)) {
    Teleport(entity, entity.home);
  } else {
    Remove(entity);
  }
}

PlayerId Room::AddPlayer(std::string name) {
  const auto id =
      static_cast<PlayerId>(std::ranges::find(players_, false, &Player::seated) - players_.begin());
  if (id == players_.size()) players_.emplace_back();
  players_[id] = {.seated = true, .name = std::move(name)};
  births_.push_back({.player = id});
  return id;
}

void Room::RemovePlayer(PlayerId id) {
  std::erase_if(births_, [&](const Birth& birth) { return birth.player == id; });
  if (Entity* character = Find(players_[id].character)) {
    character->player = kNoPlayer;
    character->input = {};
    MarkLeaving(*character);
  }
  players_[id] = {};
}

void Room::SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap) {
  players_[id].frame = frame;
  players_[id].view_gap = std::min(view_gap, game_->rewind_steps);
  combat_.NoteGap(players_[id].view_gap);
}

Entity* Room::Find(Entity& self, Who who) {
  if (who.type == Who::Type::kSelf) return &self;
  if (who.type == Who::Type::kTarget) return Find(self.target);
  return Find(who.type == Who::Type::kOwner ? self.owner : self.attacker);
}

bool Room::Add(const Spawn& spawn, Vec2 velocity, EntityRef owner) {
  if (made_now_ == kMostSpawnsPerStep || made_ >= game_->spawn_limit) return false;
  ++made_now_;
  ++made_;
  births_.push_back({spawn, velocity, owner, kNoPlayer, true});
  return true;
}

void Room::Remove(Entity& entity) {
  if (entity.player == kNoPlayer) MarkLeaving(entity);
}

void Room::MarkLeaving(Entity& entity) {
  if (!std::exchange(entity.leaving, true)) leaving_.push_back(entity.slot);
}

void Room::Teleport(Entity& entity, Vec2 feet) {
  PlaceMover(entity.body, entity.kind->mover, *level_, feet);
  entity.placed_step = step();
  entity.carrier = {};
  entity.grounded_step = entity.body.grounded ? step() : 0;
}

void Room::SetTeam(Entity& entity, uint8_t team) {
  if (std::exchange(entity.team, team) != team) neighbours_.OnRegrouped();
}

void Room::RemoveAndSpawn() {
  for (const uint32_t slot : leaving_) {
    Entity& entity = entities_[slot];
    entity.present = false;
    obstacles_.Remove(entity);
    --counts_[entity.kind->index];
    if (entity.made_by_action) --made_;
    // Until no client can still be told of the old entity.
    resting_.Push({slot, step() + kHistorySteps + 1});
    changes_.push_back({.type = Change::Type::kRemoved, .slot = slot});
  }
  leaving_.clear();
  // What the newborn ask for in their enter hooks waits for the next step.
  being_born_.swap(births_);
  made_now_ = 0;
  for (const Birth& birth : being_born_) Make(birth);
  being_born_.clear();
  if (step() == 1) being_born_.shrink_to_fit();

  neighbours_.OnRegrouped();
  present_.clear();
  for (const Entity& entity : entities_) {
    if (entity.present) present_.push_back(entity.slot);
  }
}

Entity& Room::TakeSlot() {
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

Spawn Room::StartFor(PlayerId id) const {
  std::optional<uint8_t> team;
  if (!game_->player_teams.empty()) {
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
  return start;
}

void Room::Make(const Birth& birth) {
  const bool played = birth.player != kNoPlayer;
  const Spawn start = played ? StartFor(birth.player) : Spawn{};
  const Spawn& spawn = played ? start : birth.spawn;
  const Kind& kind = *spawn.kind;
  Entity& entity = TakeSlot();
  entity.behaviour = &kind.behaviour;
  entity.stage = this;
  // After 2^32 births the ids come round, but never to 0.
  entity.id = last_id_ = std::max(last_id_ + 1, 1U);
  entity.values = kind.behaviour.initial_values;
  for (const auto& [parameter, value] : spawn.overrides) {
    entity.values[parameter->slot] = entity.values[parameter->target] = value;
  }
  entity.kind = &kind;
  entity.present = true;
  entity.hp = kind.max_hp;
  entity.player = birth.player;
  entity.owner = birth.owner;
  entity.made_by_action = birth.by_action;
  entity.destination = spawn.destination;
  entity.track = spawn.track.get();
  entity.target_distance = kNoTargetDistance;
  entity.team = spawn.team.value_or(kind.team.value_or(played ? 0 : game_->teams.size() - 1));
  entity.body.shape = ShapeOf(spawn.size == Vec2{} ? kind.size : spawn.size, game_->top_down);
  Teleport(entity, spawn.feet);
  entity.home = entity.body.feet;
  entity.Face(spawn.heading);
  entity.Drive(birth.velocity);
  if (!entity.roams() && birth.velocity.y != 0) entity.Launch(birth.velocity.y);
  if (played) players_[birth.player].character = entity.ref();
  ++counts_[kind.index];
  obstacles_.Add(entity);
  changes_.push_back({.type = Change::Type::kSpawned, .slot = entity.slot});
  StartMachines(entity);
}

void Room::OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) {
  changes_.push_back({.type = Change::Type::kPlayback,
                      .layer = static_cast<uint8_t>(layer),
                      .retimed = retimed,
                      .fade_steps = fade_steps,
                      .slot = static_cast<Entity&>(agent).slot,
                      .playback = agent.layers[layer].playback});
}

void Room::OnEvent(Agent& agent, uint16_t event) {
  changes_.push_back(
      {.type = Change::Type::kEvent, .event = event, .slot = static_cast<Entity&>(agent).slot});
}

uint64_t Room::Hash() const {
  uint64_t hash = Mix(step(), random().Hash());
  const auto add = [&](auto... numbers) {
    ((hash = Mix(hash, std::bit_cast<uint64_t>(static_cast<double>(numbers)))), ...);
  };
  for (const uint32_t slot : present_) {
    const Entity& it = entities_[slot];
    add(it.id, it.kind->index, it.hp, it.score, it.team, it.circles, it.target.id,
        it.invulnerable_until);
    add(it.body.feet.x, it.body.feet.y, it.body.z, it.body.velocity.x, it.body.velocity.y,
        it.body.vz);
    add(it.heading.x, it.heading.y, it.home.x, it.home.y, it.input.pressed);
    for (const double value : it.values) add(value);
    for (const LayerState& layer : std::span(it.layers).first(it.behaviour->layers.size())) {
      add(layer.playback.state, layer.playback.since, layer.playback.animation,
          layer.playback.phase);
    }
  }
  return hash;
}

}  // namespace statecraft
