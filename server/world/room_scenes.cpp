// How a room goes over to another map, or to another version of its game.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "server/behaviour/runner.h"
#include "server/world/room.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

const Spawn kNoSpawn;

// What a parameter of this kind starts as, in an entity from this spawn.
double InitialValue(const Kind& kind, const Spawn* origin, const Parameter& parameter) {
  for (const auto& [overridden, value] : (origin != nullptr ? *origin : kNoSpawn).overrides) {
    if (overridden == &parameter) return value;
  }
  return kind.behaviour.initial_values[parameter.slot];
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
  const bool whole = old.hp == old.kind->max_hp;
  entity.hp = whole ? entity.kind->max_hp : std::min(old.hp, entity.kind->max_hp);
  for (const auto member :
       {&Entity::driven_step, &Entity::grounded_step, &Entity::launched_step, &Entity::hurt_step,
        &Entity::landed_hit_step, &Entity::invulnerable_until, &Entity::portal_step}) {
    entity.*member = old.*member;
  }
  entity.score = old.score;
  entity.damage_taken = old.damage_taken;
  entity.input.held = old.input.held;
  entity.home = old.home;
  entity.attacker = old.attacker;
  entity.call = old.call;
  entity.click = old.click;
}

}  // namespace

void Room::SetScene(const Map& map) {
  map_ = &map;
  level_ = map.level.get();
  neighbours_.emplace(*game_, entities_);
  obstacles_.emplace(*level_, entities_);
  navigator_ = {};
  combat_ = {};
  census_ = {};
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

/// What the parts of the old game are in the new.
struct Room::Renewal {
  Renewal(const Game& old, const Map& old_map, const Game& game, const Map& map) {
    const std::vector<std::string> names = NamesOf(game.kinds);
    for (const Kind& kind : old.kinds) {
      const std::optional<size_t> index = FindName(names, kind.name);
      kinds.push_back(index ? &game.kinds[*index] : nullptr);
    }
    for (const std::string& team : old.teams) teams.emplace_back(FindName(game.teams, team));

    // An object is the same one if it is of the same kind, in the same place.
    std::multimap<std::tuple<uint16_t, float, float>, const Spawn*> before;
    for (const Spawn& spawn : old_map.spawns) {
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
      if (before == nullptr) before = old.behaviour.FindParameter(parameter.former_key);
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

bool Room::Renew(Entity& entity, Renewal& renewal) {
  const Kind* kind = renewal.kinds[entity.kind->index];
  const auto origin = renewal.spawns.find(entity.origin);
  if (kind == nullptr || entity.leaving ||
      (entity.origin != nullptr && origin == renewal.spawns.end()))
    return false;
  const Entity& old = renewal.stayers.emplace_back(std::exchange(entity, {}));
  entity.slot = old.slot;
  entity.id = old.id;
  entity.player = old.player;
  entity.owner = old.owner;
  entity.made_by_action = old.made_by_action;
  entity.origin = old.origin != nullptr ? origin->second : nullptr;
  Spawn spawn =
      entity.origin != nullptr && entity.origin->kind == kind ? *entity.origin : Spawn{kind};
  spawn.feet = old.body.feet;
  spawn.heading = old.heading;
  // A team that was only the files' choice follows the files.
  const bool chosen =
      old.player != kNoPlayer || old.origin == nullptr ||
      old.team != old.origin->team.value_or(old.kind->team.value_or(renewal.teams.size() - 1));
  if (chosen) spawn.team = renewal.teams[old.team];
  Shape(entity, spawn);
  if (entity.player != kNoPlayer) dossiers_[entity.player].keepsakes.GiveTo(entity);
  CarryOver(old, entity);

  const Renewal::Lineage& lineage = renewal.Of(*old.kind);
  for (size_t index = 0; index < lineage.parameters.size(); ++index) {
    const Parameter* before = lineage.parameters[index];
    const Parameter& parameter = kind->behaviour.parameters[index];
    if (before == nullptr) continue;
    // One that still has its first value is a setting, and takes the new file's.
    if (!parameter.saved &&
        old.values[before->target] == InitialValue(*old.kind, old.origin, *before)) {
      entity.values[parameter.slot] = entity.values[parameter.target] =
          InitialValue(*kind, entity.origin, parameter);
    } else {
      entity.values[parameter.slot] = parameter.Coerce(old.values[before->slot]);
      entity.values[parameter.target] = parameter.Coerce(old.values[before->target]);
    }
  }
  obstacles_->Add(entity);
  return true;
}

void Room::Reload(std::shared_ptr<const Game> game) {
  const std::shared_ptr<const Game> old = std::exchange(game_, std::move(game));
  const std::optional<size_t> same_map = FindName(NamesOf(game_->maps), map_->name);
  const Map& map = game_->maps[same_map.value_or(0)];
  Renewal renewal(*old, *map_, *game_, map);
  if (!same_map || step() == 0) {
    renewal.spawns.clear();
    renewal.added.clear();
    for (const Spawn& spawn : map.spawns) renewal.added.push_back(&spawn);
    entrance_.clear();
  }
  SetScene(map);
  ++scene_;
  births_.clear();
  leaving_.clear();
  becoming_.clear();
  commands_.clear();
  journey_.reset();
  made_ = made_now_ = 0;

  for (Dossier& dossier : dossiers_) {
    if (dossier.kind != nullptr) dossier.kind = renewal.kinds[dossier.kind->index];
    if (dossier.team) dossier.team = renewal.teams[*dossier.team];
  }
  for (const uint32_t slot : present_) {
    Entity& entity = entities_[slot];
    if (entity.player != kNoPlayer) dossiers_[entity.player].keepsakes.TakeFrom(entity);
    if ((same_map || entity.kind->is_room) && Renew(entity, renewal)) {
      if (entity.made_by_action) ++made_;
      continue;
    }
    entity.present = false;
    resting_.Push({slot, step() + kHistorySteps + 1});
  }
  ListPresent();
  if (own() == nullptr) own_ = {};
  if (game_->room != nullptr && own_.id == 0 && step() > 0) Make({{.kind = game_->room}});
  // Only now, as the hooks of a layer that starts anew may look at any entity.
  for (const Entity& before : renewal.stayers)
    ResumeMachines(entities_[before.slot], before, renewal.Of(*before.kind).states);

  for (const Spawn* spawn : renewal.added) births_.push_back({.spawn = *spawn, .origin = spawn});
  for (PlayerId id = 0; id < players_.size(); ++id) {
    if (!players_[id].seated || Find(players_[id].character) != nullptr) continue;
    players_[id].character = {};
    births_.push_back({.player = id});
  }
  ListPresent();
  changes_.clear();
}

}  // namespace statecraft
