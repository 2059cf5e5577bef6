// How entities come into a room and leave it, one by one or with a change of map.
#include <algorithm>
#include <utility>

#include "server/simulation/simulation.h"
#include "shared/collision/growth.h"
#include "shared/machine/runner.h"

namespace statecraft {

void Simulation::RemoveAndSpawn() {
  MakeOwnEntity();
  const auto on_removed = [this](Entity& entity) {
    scene_->obstacles.Remove(entity);
    changes_.push_back({.type = Change::Type::kRemoved, .slot = entity.slot});
  };
  population_.QueueHeirs(
      [this](const Entity& old, const Kind& kind) { return RoomToBecome(old, kind); });
  population_.Settle(step(), on_removed, [this](const Birth& birth) { Make(birth); });
  scene_->obstacles.Tidy();
  neighbours().OnRegrouped();
}

std::optional<Vec2> Simulation::RoomToBecome(const Entity& entity, const Kind& kind) {
  const float z = AltitudeOf(kind.mover, 0);
  // One that is in a wall already, as a ghost can be, is put at the nearest open place.
  if (!kind.mover.collides() || level().Overlaps(entity.body.Bounds(), z)) return entity.body.feet;
  const Box shape = ShapeOf(kind.size, game_->top_down);
  return RoomToGrow(entity.body, shape,
                    scene_->obstacles.GatherProps(entity, ReachOfGrowth(entity.body, shape)), z);
}

void Simulation::MakeOwnEntity() {
  if (game_->room != nullptr && own() == nullptr) Make({.spawn = {.kind = game_->room}});
}

void Simulation::ApplySpawn(Entity& entity, const Spawn& spawn) {
  const Kind& kind = *spawn.kind;
  entity.behaviour = &kind.behaviour;
  entity.definition = &kind;
  entity.clock = this;
  entity.values = kind.behaviour.initial_values;
  for (const auto& [parameter, value] : spawn.overrides) entity.Write(*parameter, value);
  entity.kind = &kind;
  entity.present = true;
  entity.hp = kind.max_hp;
  const Spawn& placed = entity.origin != nullptr ? *entity.origin : spawn;
  entity.destination = placed.destination;
  entity.waypoints = placed.waypoints.get();
  entity.team = spawn.team.value_or(
      kind.team.value_or(entity.player != kNoPlayer ? 0 : game_->teams.size() - 1));
  entity.usual_size = spawn.size == Vec2{} ? kind.size : spawn.size;
  entity.body.shape = ShapeOf(entity.usual_size, game_->top_down);
  Teleport(entity, spawn.feet);
  entity.home = entity.body.feet;
  entity.Face(spawn.heading);
  population_.Count(entity);
}

void Simulation::Make(const Birth& birth) {
  const bool played = birth.player != kNoPlayer;
  Entity& entity = population_.Create(birth, step());
  ApplySpawn(entity, played && !birth.heir_to
                         ? seats_.StartFor(birth.player, *game_, map(), entrance_)
                         : birth.spawn);
  entity.Drive(birth.velocity);
  if (!entity.roams() && birth.velocity.y != 0) entity.Launch(birth.velocity.y);

  KeptValues unplayed;
  KeptValues& kept_values = played ? seats_.KeptBy(birth.player) : unplayed;
  if (birth.heir_to) {
    kept_values.TakeFrom(At(*birth.heir_to));
    entity.home = At(*birth.heir_to).home;
  }
  if (played || birth.heir_to) kept_values.GiveTo(entity);
  entity.hp = entity.max_hp();
  if (played) seats_.SetCharacter(birth.player, entity.ref());
  scene_->obstacles.Add(entity);
  changes_.push_back({.type = Change::Type::kSpawned, .slot = entity.slot});
  StartMachines(entity);
  if (scripts_) scripts_->OnSpawn(entity);
}

void Simulation::ChangeMap(const MapChange& change) {
  seats_.LeaveMap(change.keep);
  // Only the room's own entity stays, in the first slot.
  std::erase_if(changes_,
                [&](const Change& it) { return own() == nullptr || it.slot != own()->slot; });
  for (Change& it : changes_) it.slot = 0;
  population_.Clear();

  BeginScene(game_->maps[change.to.map]);
  entrance_ = change.to.place ? map().places[*change.to.place] : std::vector<Vec2>();
  if (Entity* entity = own()) {
    entity->target = entity->owner = entity->attacker = {};
    entity->struck.clear();
    Teleport(*entity, {});
    population_.Count(*entity);
  }
  population_.Populate(map());
  seats_.ReplaceCharacters();
}

}  // namespace statecraft
