// How a room goes over to another version of its game.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "server/simulation/simulation.h"
#include "shared/base/text.h"
#include "shared/machine/runner.h"

namespace statecraft {
namespace {

const Spawn kNoSpawn;

// What a parameter starts as, in an entity from this spawn.
Value InitialValue(const Spawn* origin, const Parameter& parameter) {
  for (const auto& [overridden, value] : (origin != nullptr ? *origin : kNoSpawn).overrides) {
    if (overridden == &parameter) return value;
  }
  return parameter.initial;
}

// Where it is going, and what has befallen it.
void CarryOver(const Entity& old, Entity& entity) {
  entity.body.velocity = old.body.velocity;
  entity.body.z = old.body.z;
  entity.body.vz = old.body.vz;
  if (!old.body.grounded && entity.kind->mover.type == old.kind->mover.type) {
    entity.body.grounded = false;
    entity.body.falling = old.body.falling;
  }
  entity.input.held = old.input.held;
  entity.part<ControlHistory>() = old;
  entity.part<Experience>() = old;
  entity.part<Health>() = old;
  // Recordings of reloads depend on these being dropped.
  entity.spare_hp = entity.spare_score = 0;
}

}  // namespace

/// What the parts of the old game are in the new.
struct Simulation::ReloadMap {
  /// With no `old_spawns`, all of the map's are added.
  ReloadMap(const Game& old, std::span<const Spawn> old_spawns, const Game& game, const Map& map) {
    const std::vector<std::string> names = NamesOf(game.kinds);
    for (const Kind& kind : old.kinds) {
      const std::optional<size_t> index = FindName(names, kind.name);
      kinds.push_back(index ? &game.kinds[*index] : nullptr);
    }
    for (const std::string& team : old.teams) teams.emplace_back(FindName(game.teams, team));

    // An object is the same one if it is of the same kind, in the same place.
    std::multimap<std::tuple<uint16_t, float, float>, const Spawn*> before;
    for (const Spawn& spawn : old_spawns) {
      if (const Kind* kind = kinds[spawn.kind->index])
        before.emplace(std::tuple(kind->index, spawn.feet.x, spawn.feet.y), &spawn);
    }
    for (const Spawn& spawn : map.spawns) {
      const std::tuple key(spawn.kind->index, spawn.feet.x, spawn.feet.y);
      if (const auto found = before.lower_bound(key);
          found != before.end() && found->first == key) {
        spawns[before.extract(found).mapped()] = &spawn;
      } else {
        added.push_back(&spawn);
      }
    }
  }

  /// False if the new game has no place for it. Players' characters are asked for again.
  bool Renew(Birth& birth) const {
    if (birth.origin != nullptr) {
      const auto found = spawns.find(birth.origin);
      if (found != spawns.end()) birth = {.spawn = *found->second, .origin = found->second};
      return found != spawns.end();
    }
    if (!birth.by_action) return false;
    const Spawn& old = birth.spawn;
    Spawn spawn{kinds[old.kind->index], old.feet, old.heading, old.size,
                old.team ? teams[*old.team] : std::nullopt};
    if (spawn.kind == nullptr) return false;
    for (const auto& [before, value] : old.overrides) {
      if (const Parameter* parameter = spawn.kind->behaviour.FindParameter(before->name))
        spawn.overrides.emplace_back(parameter, value);
    }
    birth.spawn = std::move(spawn);
    return true;
  }

  struct Lineage {
    StateMap states;
    /// By the new kind's parameters.
    std::vector<const Parameter*> parameters;
  };

  const Lineage& Of(const Kind& old) {
    if (const auto found = lineages.find(&old); found != lineages.end()) return found->second;
    const Behaviour& behaviour = kinds[old.index]->behaviour;
    Lineage lineage{{old.behaviour, behaviour}};
    for (const Parameter& parameter : behaviour.parameters) {
      const Parameter* before = old.behaviour.FindParameter(parameter.name);
      for (const std::string& former : parameter.former_keys) {
        if (before == nullptr) before = old.behaviour.FindParameter(former);
      }
      const auto cools = [](const Parameter& it) { return it.type == Parameter::Type::kCooldown; };
      lineage.parameters.push_back(
          before != nullptr && cools(*before) == cools(parameter) ? before : nullptr);
    }
    return lineages.emplace(&old, std::move(lineage)).first->second;
  }

  std::vector<const Kind*> kinds;
  std::vector<std::optional<uint8_t>> teams;
  std::map<const Spawn*, const Spawn*> spawns;
  std::vector<const Spawn*> added;
  std::map<const Kind*, Lineage> lineages;
  /// Each entity that stays, as it was.
  std::vector<Entity> stayers;
};

bool Simulation::Renew(Entity& entity, ReloadMap& mapping) {
  const Kind* kind = mapping.kinds[entity.kind->index];
  const auto origin = mapping.spawns.find(entity.origin);
  if (kind == nullptr || entity.leaving ||
      (entity.origin != nullptr && origin == mapping.spawns.end()))
    return false;
  const Entity& old = mapping.stayers.emplace_back(std::exchange(entity, {}));
  entity.id = old.id;
  entity.part<Identity>() = old;
  entity.origin = old.origin != nullptr ? origin->second : nullptr;
  Spawn spawn =
      entity.origin != nullptr && entity.origin->kind == kind ? *entity.origin : Spawn{kind};
  spawn.feet = old.body.feet;
  spawn.heading = old.heading;
  // A team that was only the files' choice follows the files.
  const bool chosen =
      old.player != kNoPlayer || old.origin == nullptr ||
      old.team != old.origin->team.value_or(old.kind->team.value_or(mapping.teams.size() - 1));
  if (chosen) spawn.team = mapping.teams[old.team];
  ApplySpawn(entity, spawn);
  // One that crouches in a tunnel must not be put out of it.
  if (kind->reshapes && old.body.shape != ShapeOf(old.usual_size, game_->top_down)) {
    entity.body.shape = old.body.shape;
    Teleport(entity, spawn.feet);
  }
  if (entity.player != kNoPlayer) seats_.KeptBy(entity.player).GiveTo(entity);
  CarryOver(old, entity);
  if (old.next_kind != nullptr) entity.next_kind = mapping.kinds[old.next_kind->index];

  const ReloadMap::Lineage& lineage = mapping.Of(*old.kind);
  for (size_t index = 0; index < lineage.parameters.size(); ++index) {
    const Parameter* before = lineage.parameters[index];
    const Parameter& parameter = kind->behaviour.parameters[index];
    if (before == nullptr) continue;
    if (entity.player != kNoPlayer && seats_.KeptBy(entity.player).HasSaved(parameter)) {
      // The saved value wins, and one that was easing toward it goes on.
      if (old.values[before->target] == entity.values[parameter.target] && parameter.ease > 0)
        entity.values[parameter.slot] = old.values[before->slot];
      continue;
    }
    // One that still has its first value is a setting, and takes the new file's.
    if (old.Read(*before) == InitialValue(old.origin, *before)) {
      entity.Write(parameter, InitialValue(entity.origin, parameter));
    } else if (parameter.is_content() || before->is_content()) {
      entity.Write(parameter, old.Read(*before));
    } else {
      entity.values[parameter.slot] = parameter.Coerce(old.values[before->slot]);
      entity.values[parameter.target] = parameter.Coerce(old.values[before->target]);
    }
  }
  entity.hp = old.hp == old.max_hp() ? entity.max_hp() : std::min(old.hp, entity.max_hp());
  scene_->obstacles.Add(entity);
  return true;
}

void Simulation::Reload(std::shared_ptr<const Game> game) {
  const std::shared_ptr<const Game> old = std::exchange(game_, std::move(game));
  const std::optional<size_t> same_map = FindName(NamesOf(game_->maps), map().name);
  const Map& next = game_->maps[same_map.value_or(0)];
  const bool populated = same_map && step() > 0;
  ReloadMap mapping(*old, populated ? std::span(map().spawns) : std::span<const Spawn>(), *game_,
                    next);
  if (!populated) entrance_.clear();
  BeginScene(next);
  StartScripts();
  group_totals_ = {};
  seats_.Translate(mapping.kinds, mapping.teams);
  if (map_change_) {
    const auto [entrance, keep] = *map_change_;
    const auto to = FindName(NamesOf(game_->maps), old->maps[entrance.map].name);
    const std::optional<size_t> place =
        entrance.place ? FindName(game_->places, old->places[*entrance.place]) : std::nullopt;
    map_change_ = to ? std::optional(MapChange{{*to, place}, keep}) : std::nullopt;
  }

  const auto keeps_birth = [&](Birth& birth) { return same_map && mapping.Renew(birth); };
  const auto keeps_entity = [&](Entity& entity) {
    if (entity.player != kNoPlayer) seats_.KeptBy(entity.player).TakeFrom(entity);
    return (same_map || entity.kind->is_room) && Renew(entity, mapping);
  };
  population_.Revise(step(), keeps_birth, keeps_entity);
  if (step() > 0) MakeOwnEntity();
  // Only now, as the hooks of a layer that starts anew may look at any entity.
  for (const Entity& before : mapping.stayers)
    ResumeMachines(At(before.slot), before, mapping.Of(*before.kind).states);
  for (const Spawn* spawn : mapping.added) population_.AddFromMap(*spawn);
  seats_.ReplaceCharacters();
  population_.ListPresent();
  FollowMaxHp();
  neighbours().OnRegrouped();
  changes_.clear();
}

}  // namespace statecraft
