#pragma once

#include <cassert>
#include <functional>
#include <span>
#include <vector>

#include "server/world/entity.h"
#include "shared/base/ring.h"

namespace statecraft {

/// An entity that is to be made at the end of a step.
struct Birth {
  /// Not of a player's new character, whose start is chosen only then.
  Spawn spawn;
  Vec2 velocity;
  EntityRef owner;
  PlayerId player = kNoPlayer;
  bool by_action = false;
  const Spawn* origin = nullptr;
  /// The slot of the entity that it takes the place of.
  std::optional<uint32_t> heir_to;
};

/// A room's entities, and those that are about to come and go. Nothing comes or goes while machines
/// run, so references to entities last until the end of a step.
class Population {
 public:
  std::span<const Entity> entities() const { return entities_; }
  std::span<const uint32_t> present() const { return present_; }
  Entity& At(uint32_t slot) {
    assert(slot < entities_.size());
    return entities_[slot];
  }
  /// Any ref is safe, from any scene.
  Entity* Find(EntityRef ref) {
    if (ref.id == 0) return nullptr;
    // The room's own entity outlasts a change of map, but not in the same slot.
    const uint32_t slot = ref.id == own_.id ? own_.slot : ref.slot;
    if (slot >= entities_.size()) return nullptr;
    Entity& entity = entities_[slot];
    return entity.id == ref.id && entity.present ? &entity : nullptr;
  }
  Entity* Find(Entity& self, Who who);
  Entity* own() { return Find(own_); }
  int CountOf(size_t kind) const { return counts_[kind]; }

  /// These take effect at the end of a step. Add is false if it would pass a limit.
  bool Add(const Spawn& spawn, Vec2 velocity, EntityRef owner);
  void AddFromMap(const Spawn& spawn) { births_.push_back({.spawn = spawn, .origin = &spawn}); }
  void AddCharacter(PlayerId player) { births_.push_back({.player = player}); }
  void Remove(Entity& entity);
  void RemoveCharacter(PlayerId player, EntityRef character);
  void Become(Entity& entity, const Kind& kind);

  size_t queued() const { return births_.size(); }
  size_t births() const { return births_.size() + becoming_.size(); }
  /// Whether any of those is waiting.
  bool unsettled() const {
    return !births_.empty() || !leaving_.empty() || !becoming_.empty() || repopulated_;
  }
  /// Call before Settle. Those who are to become another kind do so, if `place` finds them room.
  void QueueHeirs(const std::function<std::optional<Vec2>(const Entity&, const Kind&)>& place);
  /// Removes those that are leaving, and then has `make` call Create and Count for each birth.
  void Settle(uint32_t step, const std::function<void(Entity&)>& on_removed,
              const std::function<void(const Birth&)>& make);
  /// An entity that has its Identity, and nothing else yet.
  Entity& Create(const Birth& birth, uint32_t step);
  /// Call once it has a kind.
  void Count(const Entity& entity);
  /// Brings present() up to date.
  void ListPresent();

  /// Begins a scene, with none counted. The game must outlive it.
  void SetGame(const Game& game);
  /// Asks for all of a map's entities.
  void Populate(const Map& map);
  /// Drops all but the room's own entity, which moves to the first slot.
  void Clear();
  /// Keeps only the births and the entities for which these return true. They may change them.
  void Revise(uint32_t step, const std::function<bool(Birth&)>& keeps_birth,
              const std::function<bool(Entity&)>& keeps_entity);

 private:
  struct RestingSlot {
    uint32_t slot = 0;
    uint32_t free_step = 0;
  };

  void MarkLeaving(Entity& entity);
  void Retire(Entity& entity, uint32_t step);
  Entity& TakeSlot(uint32_t step);

  std::vector<Entity> entities_;
  std::vector<uint32_t> present_;
  EntityRef own_;
  std::vector<Birth> births_;
  std::vector<uint32_t> leaving_;
  std::vector<EntityRef> becoming_;
  bool repopulated_ = false;

  const Game* game_ = nullptr;
  std::vector<Birth> being_born_;
  Ring<RestingSlot> resting_;
  /// By kind.
  std::vector<int> counts_;
  uint32_t last_id_ = 0;
  /// Of entities that actions have made or asked for: in all, and in this step.
  uint32_t made_ = 0;
  uint32_t made_now_ = 0;
};

}  // namespace statecraft
