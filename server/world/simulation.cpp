#include "server/world/simulation.h"

#include <bit>
#include <stdexcept>

#include "server/world/circles.h"
#include "shared/base/prefetch.h"
#include "shared/base/text.h"
#include "shared/machine/runner.h"

namespace statecraft {
namespace {

// How far below a side-view map a body has fallen out of it.
constexpr float kLostDepth = 4;
// Short of where steps, and the times that are counted from them, would come round.
constexpr uint32_t kLastStep = 2U * 365 * 24 * 3600 * kStepsPerSecond;

}  // namespace

Simulation::Simulation(std::shared_ptr<const Game> game, uint64_t seed)
    : AgentContext(seed), game_(std::move(game)) {
  SetScene(game_->maps.front());
  Repopulate();
}

void Simulation::Warm() const {
  // A larger room would not fit in the cache.
  constexpr size_t kMostEntities = 2048;
  if (present_.size() > kMostEntities) return;
  for (const uint32_t slot : present_) {
    const Entity& entity = entities_[slot];
    Prefetch(&entity, &entity.layers[1]);
    Prefetch(&entity.body, &entity.invulnerable_until);
  }
  PrefetchAll(players_);
  neighbours_->Warm();
  for (const uint32_t slot : present_) __builtin_prefetch(entities_[slot].values.data());
}

void Simulation::Step(const std::function<void(StepPhase)>& lap) {
  const auto finish = [&](StepPhase phase) {
    if (lap) lap(phase);
  };
  if (step() == kLastStep) throw std::runtime_error("the room has run for its limit of two years");
  BeginStep();
  changes_.clear();
  announcements_.clear();
  neighbours_->BeginStep();
  for (Player& player : players_) {
    if (Entity* character = Find(player.character)) ApplyInput(player, *character, *game_, *map_);
  }
  finish(StepPhase::kInput);

  for (const uint32_t slot : present_) {
    if (!entities_[slot].kind->circles.empty()) SenseCircles(entities_[slot]);
  }
  if (!game_->shared_names.group_queries.empty()) group_totals_.Take(*this);
  if (commands_waiting_ > 0 || !command_results_.empty()) TakeCommands();
  finish(StepPhase::kSense);

  Decide();
  navigator_.Search(*this);
  finish(StepPhase::kDecide);

  if (!obstacles_->empty()) obstacles_->MoveProps(present_);
  for (const uint32_t slot : present_) Move(entities_[slot]);
  neighbours_->OnMoved();
  finish(StepPhase::kMove);

  combat_.Remember(*this);
  combat_.Resolve(*this);
  finish(StepPhase::kHits);

  if (map_change_) Arrive(*std::exchange(map_change_, std::nullopt));
  if (!births_.empty() || !leaving_.empty() || !becoming_.empty() || repopulated_) RemoveAndSpawn();
  finish(StepPhase::kSpawn);
}

void Simulation::TakeCommands() {
  commands_.clear();
  command_results_.clear();
  for (PlayerId id = 0; id < players_.size(); ++id) {
    Ring<CommandText>& waiting = records_[id].commands;
    Entity* character = waiting.empty() ? nullptr : Find(players_[id].character);
    if (character == nullptr || character->next_kind != nullptr) continue;
    const std::variant<Command, std::string> parsed =
        ParseCommand(game_->commands, waiting.front());
    CommandResult& result =
        command_results_.emplace_back(CommandResult{id, std::move(waiting.front().name)});
    waiting.Pop();
    --commands_waiting_;
    if (const auto* command = std::get_if<Command>(&parsed)) {
      const CommandType& type = game_->commands[command->type];
      if (type.when && (*type.when)(*character) == 0) result.refusal = type.refusal;
      if (result.refusal.empty()) commands_.emplace_back(character->id, *command);
    } else {
      result.refusal = std::get<std::string>(parsed);
    }
  }
}

std::optional<double> Simulation::ArgumentOf(const Entity& entity, const CommandName& name) const {
  for (const auto& [sender, command] : commands_) {
    if ((sender == entity.id || entity.kind->is_room) && command.type == name.command &&
        (!name.choice || static_cast<double>(*name.choice) == command.argument)) {
      return command.argument;
    }
  }
  return std::nullopt;
}

void Simulation::Decide() {
  // With nobody playing, "all players are ready" and "all players are dead" would both hold.
  const bool waits = own_.id != 0 && std::ranges::none_of(players_, [](const Player& it) {
                       return it.character.id != 0;
                     });
  for (const uint32_t slot : present_) {
    if (!waits || slot != own_.slot) StepMachines(entities_[slot]);
  }
}

void Simulation::Move(Entity& entity) {
  if (obstacles_->empty() && !entity.near_obstacles) {
    StepMover(entity.body, entity.kind->mover, *level_);
  } else if (!obstacles_->Move(entity)) {
    Lose(entity);
  }
  if (entity.body.grounded) entity.grounded_step = step();
  if (entity.body.feet.y < -kLostDepth) Lose(entity);
}

// For whoever is crushed, or falls out of the map.
void Simulation::Lose(Entity& entity) {
  if (entity.kind->max_hp > 0) {
    entity.hp = 0;
  } else if (entity.player != kNoPlayer ||
             (!entity.made_by_action && (entity.kind->mover.loose() || entity.owner.id != 0))) {
    Teleport(entity, entity.home);
  } else {
    Remove(entity);
  }
}

PlayerId Simulation::AddPlayer(std::string name) {
  const auto id =
      static_cast<PlayerId>(std::ranges::find(players_, false, &Player::seated) - players_.begin());
  if (id == players_.size()) {
    players_.emplace_back();
    records_.emplace_back();
  }
  players_[id].seated = true;
  records_[id].name = std::move(name);
  births_.push_back({.player = id});
  return id;
}

void Simulation::RemovePlayer(PlayerId id) {
  std::erase_if(births_, [&](const Birth& birth) { return birth.player == id; });
  if (Entity* character = Find(players_[id].character)) {
    character->player = kNoPlayer;
    character->input = {};
    MarkLeaving(*character);
  }
  commands_waiting_ -= records_[id].commands.size();
  players_[id] = {};
  records_[id] = {};
}

void Simulation::SetSaved(PlayerId id, const NamedValues& values) {
  KeptValues& kept_values = records_[id].kept_values;
  Entity* character = Find(players_[id].character);
  if (character != nullptr) kept_values.TakeFrom(*character);
  kept_values.saved = values;
  if (character != nullptr) kept_values.GiveTo(*character);
}

NamedValues Simulation::Unsaved(PlayerId id, const NamedValues& stored) {
  return records_[id].kept_values.Unsaved(Find(players_[id].character), stored);
}

void Simulation::AddCommand(PlayerId id, CommandText command) {
  records_[id].commands.Push(std::move(command));
  ++commands_waiting_;
}

bool Simulation::Announce(std::string text) {
  constexpr uint32_t kStepsEach = kStepsPerSecond / 2;
  constexpr uint32_t kBurst = 16;
  if (announced_until_ >= step() + kBurst * kStepsEach) return false;
  announced_until_ = std::max(announced_until_, step()) + kStepsEach;
  announcements_.push_back(std::move(text));
  return true;
}

void Simulation::SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap) {
  players_[id].frame = frame;
  players_[id].view_gap = std::min(view_gap, game_->rewind_steps);
  combat_.NoteGap(players_[id].view_gap);
}

Entity* Simulation::Find(Entity& self, Who who) {
  if (who.type == Who::Type::kSelf) return &self;
  if (who.type == Who::Type::kTarget) return Find(self.target);
  return Find(who.type == Who::Type::kOwner ? self.owner : self.attacker);
}

void Simulation::Teleport(Entity& entity, Vec2 feet) {
  PlaceMover(entity.body, entity.kind->mover, *level_, feet);
  entity.placed_step = step();
  entity.carrier = {};
  entity.grounded_step = entity.body.grounded ? step() : 0;
}

void Simulation::SetTeam(Entity& entity, uint8_t team) {
  if (std::exchange(entity.team, team) != team) neighbours_->OnRegrouped();
}

void Simulation::OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) {
  changes_.push_back({.type = Change::Type::kPlayback,
                      .layer = static_cast<uint8_t>(layer),
                      .retimed = retimed,
                      .fade_steps = fade_steps,
                      .slot = static_cast<Entity&>(agent).slot,
                      .playback = agent.layers[layer].playback});
}

void Simulation::OnEvent(Agent& agent, uint16_t event) {
  changes_.push_back(
      {.type = Change::Type::kEvent, .event = event, .slot = static_cast<Entity&>(agent).slot});
}

// A recording takes this on every step, so only the last mixing of each entity is thorough.
uint64_t Simulation::Hash() const {
  const auto pair = [](auto low, auto high) {
    return uint64_t{std::bit_cast<uint32_t>(high)} << 32 | std::bit_cast<uint32_t>(low);
  };
  uint64_t all = Mix(step(), random().Hash());
  for (const uint32_t slot : present_) {
    const Entity& it = entities_[slot];
    uint64_t hash = 0;
    const auto add = [&](auto... words) { ((hash = std::rotl(hash, 11) * 5 + words), ...); };
    add(pair(it.id, it.target.id), pair(it.hp, it.score), pair(it.body.feet.x, it.body.feet.y),
        pair(it.body.velocity.x, it.body.velocity.y), pair(it.body.z, it.body.vz),
        pair(it.heading.x, it.heading.y),
        pair(it.invulnerable_until, it.team << 24 | it.circles << 16 | it.input.pressed));
    for (const double value : it.values) add(std::bit_cast<uint64_t>(value));
    for (const LayerState& layer : std::span(it.layers).first(it.behaviour->layers.size()))
      add(pair(layer.playback.since,
               uint32_t{layer.playback.state} << 16 | layer.playback.animation));
    all += Mix(hash, it.kind->index);
  }
  return all;
}

uint64_t RoomSeed(uint64_t server_seed, std::string_view name) {
  uint64_t seed = server_seed;
  for (const char c : Fold(name)) seed = Mix(seed, static_cast<uint8_t>(c));
  return seed;
}

}  // namespace statecraft
