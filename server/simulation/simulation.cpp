#include "server/simulation/simulation.h"

#include <stdexcept>

#include "server/world/circles.h"
#include "shared/base/prefetch.h"
#include "shared/base/text.h"
#include "shared/character/body_changes.h"
#include "shared/machine/runner.h"

namespace statecraft {
namespace {

// How far below a side-view map a body has fallen out of it.
constexpr float kLostDepth = 4;
// Short of where steps, and the times that are counted from them, would come round.
constexpr uint32_t kLastStep = 2U * 365 * 24 * 3600 * kStepsPerSecond;

}  // namespace

Simulation::Simulation(std::shared_ptr<const Game> game, uint64_t seed)
    : World(std::move(game), seed) {
  population_.Populate(map());
  StartScripts();
}

void Simulation::StartScripts() {
  if (!game_->scripts) {
    scripts_.reset();
  } else if (scripts_) {
    scripts_->Restart();
  } else {
    scripts_ = std::make_unique<RoomScripts>(*this);
  }
  script_host_ = scripts_.get();
}

void Simulation::FollowMaxHp() {
  for (const uint32_t slot : present()) {
    Entity& entity = At(slot);
    if (!entity.kind->hp_formula) continue;
    const int32_t most = entity.max_hp();
    entity.values[entity.kind->hp_formula->second] = most;
    entity.hp = std::min(entity.hp, most);
  }
}

void Simulation::SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap) {
  const uint32_t gap = std::min(view_gap, game_->rewind_steps);
  seats_.SetInput(id, frame, gap);
  combat().NoteGap(gap);
}

void Simulation::Warm() const {
  // A larger room would not fit in the cache.
  constexpr size_t kMostEntities = 2048;
  if (present().size() > kMostEntities) return;
  for (const uint32_t slot : present()) {
    const Entity& entity = entities()[slot];
    Prefetch(&entity, &entity.layers[1]);
    Prefetch(&entity.driven_step, &entity.spare_score);
  }
  PrefetchAll(players());
  scene_->neighbours.Warm();
  for (const uint32_t slot : present()) __builtin_prefetch(entities()[slot].values.data());
}

void Simulation::Play(const Lap& lap) {
  const auto finish = [&](StepPhase phase) {
    if (lap) lap(phase);
  };
  if (step() == kLastStep) throw std::runtime_error("the room has run for its limit of two years");
  BeginStep();
  changes_.clear();
  announcements_.clear();
  messages_.clear();
  if (scripts_) scripts_->BeginStep();
  Scene& scene = *scene_;
  seats_.ApplyInputs({game_->buttons, game_->dead_zone, map().size});
  finish(StepPhase::kInput);

  Sense();
  finish(StepPhase::kSense);

  Decide();
  finish(StepPhase::kDecide);

  if (!scene.obstacles.empty()) {
    scene.obstacles.UpdateWalls();
    scene.obstacles.MoveProps(step());
  }
  for (const uint32_t slot : present()) Move(At(slot));
  scene.neighbours.OnMoved();
  finish(StepPhase::kMove);

  scene.combat.Remember(population_, step());
  scene.combat.Resolve(population_, scene.neighbours, script_host_, step());
  if (scripts_) RunHandlers();
  finish(StepPhase::kHits);
}

// The hits that handlers make land at once, so a mine can hit and remove itself, and set off the
// next.
void Simulation::RunHandlers() {
  constexpr int kLongestChainOfHits = 64;
  scripts_->NoticeTouches();
  scripts_->NoticeDeaths();
  for (int round = 0; round < kLongestChainOfHits && combat().pending(); ++round) {
    combat().Resolve(population_, neighbours(), script_host_, step());
    scripts_->NoticeDeaths();
  }
}

size_t Simulation::arrivals() const {
  return map_change_ ? game_->maps[map_change_->to.map].spawns.size() : population_.births();
}

void Simulation::Settle(const Lap& lap) {
  if (map_change_) ChangeMap(*std::exchange(map_change_, std::nullopt));
  if (population_.unsettled()) RemoveAndSpawn();
  if (game_->varies_hp) FollowMaxHp();
  if (game_->saves) seats_.NoteSavedValues();
  if (lap) lap(StepPhase::kSpawn);
}

void Simulation::Sense() {
  Scene& scene = *scene_;
  scene.obstacles.UpdateWalls();
  scene.neighbours.RenewBudget();
  scene.first_to_sense = SenseCircles(population_, scene.neighbours, scene.first_to_sense);
  NoteBudget(Budgeted::kCircles, scene.neighbours.ran_out());
  scene.neighbours.RenewBudget();
  if (!game_->shared_names.group_queries.empty()) group_totals_.Take(*game_, population_);
  seats_.TakeCommands(*game_, script_host_);
}

void Simulation::Decide() {
  navigator().BeginStep(scene_->walls.TakeChanges());
  // With nobody playing, "all players are ready" and "all players are dead" would both hold.
  const auto plays = [](const Player& it) { return it.character.id != 0; };
  const Entity* waiting =
      own() != nullptr && std::ranges::none_of(players(), plays) ? own() : nullptr;
  for (const uint32_t slot : present()) {
    if (&At(slot) != waiting) StepMachines(At(slot));
  }
  NoteBudget(Budgeted::kSearches, neighbours().ran_out());
  NoteBudget(Budgeted::kPaths, navigator().ran_out());
  if (!game_->changes_bodies) return;
  for (const uint32_t slot : present()) {
    Entity& entity = At(slot);
    if ((entity.kind->changes_body || entity.thaw_step != 0) && ApplyBodyChanges(entity))
      neighbours().OnRegrouped();
  }
}

void Simulation::Move(Entity& entity) {
  if (scene_->obstacles.empty() && !entity.near_obstacles) {
    StepMover(entity.body, entity.kind->mover, level());
  } else if (!scene_->obstacles.Move(entity)) {
    HandleOutOfPlay(entity);
  }
  if (entity.body.grounded) entity.grounded_step = step();
  if (entity.body.feet.y < -kLostDepth) HandleOutOfPlay(entity);
}

// For whoever is crushed, or falls out of the map.
void Simulation::HandleOutOfPlay(Entity& entity) {
  if (entity.kind->max_hp > 0) {
    entity.hp = 0;
  } else if (entity.player != kNoPlayer ||
             (!entity.made_by_action && (entity.kind->mover.loose() || entity.owner.id != 0))) {
    Teleport(entity, entity.home);
  } else {
    Remove(entity);
  }
}

uint64_t RoomSeed(uint64_t server_seed, std::string_view name) {
  uint64_t seed = server_seed;
  for (const char c : Fold(name)) seed = Mix(seed, static_cast<uint8_t>(c));
  return seed;
}

}  // namespace statecraft
