#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/world/combat.h"
#include "server/world/navigator.h"
#include "server/world/neighbours.h"
#include "server/world/obstacles.h"
#include "server/world/player.h"
#include "shared/base/ring.h"

namespace statecraft {

/// Something that happened in a step and cannot be read off the entities afterwards.
struct Change {
  enum class Type : uint8_t { kSpawned, kPlayback, kEvent, kRemoved };

  Type type = Type::kSpawned;
  uint8_t layer = 0;
  bool retimed = false;
  uint16_t fade_steps = 0;
  uint16_t event = 0;
  uint32_t slot = 0;
  Playback playback;
};

/// One running match. It belongs to one thread at a time, and has no clock: the same game, seed and
/// calls give the same Hash after every step.
class Room final : public Stage {
 public:
  /// How many entities actions can make in one step.
  static constexpr size_t kMostSpawnsPerStep = 256;

  /// The map's entities appear in the first step.
  Room(std::shared_ptr<const Game> game, uint64_t seed);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  /// The player's character appears in the next step. Ids are reused.
  PlayerId AddPlayer(std::string name);
  void RemovePlayer(PlayerId id);
  /// What is held stays held until the next call.
  void SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap);

  void Step();
  /// Starts to load what Step will read. It changes nothing.
  void Warm() const;

  const Game& game() const { return *game_; }
  const Map& map() const { return *map_; }
  const Level& level() const { return *level_; }
  /// By id, with the seats that are empty.
  std::span<const Player> players() const { return players_; }
  const Player& player(PlayerId id) const { return players_[id]; }
  /// By slot, with those that are no longer present. References last until the end of a step.
  std::span<const Entity> entities() const { return entities_; }
  /// The slots of the entities that are present, in order.
  std::span<const uint32_t> present() const { return present_; }
  /// Of the last step, in order.
  std::span<const Change> changes() const { return changes_; }
  uint64_t Hash() const;

  /// Null if it has gone.
  Entity* Find(EntityRef ref) {
    if (ref.id == 0) return nullptr;
    Entity& entity = entities_[ref.slot];
    return entity.id == ref.id && entity.present ? &entity : nullptr;
  }
  /// For a `who` that is not a group.
  Entity* Find(Entity& self, Who who);

  /// Makes an entity at the end of this step, or between steps at the end of the next. False if
  /// that would pass a limit.
  bool Add(const Spawn& spawn, Vec2 velocity = {}, EntityRef owner = {});
  /// Removes an entity at the end of the step. A player's character stays.
  void Remove(Entity& entity);
  /// Moves an entity and stops it. Clients draw no streak, and hits do not rewind past it.
  void Teleport(Entity& entity, Vec2 feet);
  void SetTeam(Entity& entity, uint8_t team);

  int CountOf(size_t kind) const { return counts_[kind]; }
  Neighbours& neighbours() { return neighbours_; }
  Obstacles& obstacles() { return obstacles_; }
  Combat& combat() { return combat_; }
  Navigator& navigator() { return navigator_; }

 private:
  struct Birth {
    Spawn spawn;
    Vec2 velocity;
    EntityRef owner;
    PlayerId player = kNoPlayer;
    bool by_action = false;
  };

  struct RestingSlot {
    uint32_t slot = 0;
    uint32_t free_step = 0;
  };

  void OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) override;
  void OnEvent(Agent& agent, uint16_t event) override;

  void Move(Entity& entity);
  void Lose(Entity& entity);
  void MarkLeaving(Entity& entity);
  void RemoveAndSpawn();
  Entity& TakeSlot();
  void Make(const Birth& birth);
  Spawn StartFor(PlayerId id) const;

  std::shared_ptr<const Game> game_;
  const Map* map_;
  const Level* level_;
  std::vector<Entity> entities_;
  std::vector<uint32_t> present_;
  std::vector<Player> players_;
  std::vector<Change> changes_;
  std::vector<Birth> births_;
  std::vector<uint32_t> leaving_;
  Neighbours neighbours_;
  Obstacles obstacles_;
  Navigator navigator_;
  Combat combat_;

  std::vector<Birth> being_born_;
  Ring<RestingSlot> resting_;
  std::vector<int> counts_;
  uint32_t last_id_ = 0;
  /// Of entities that actions have made or asked for: in all, and in this step.
  uint32_t made_ = 0;
  uint32_t made_now_ = 0;
};

inline Room& Entity::room() const { return static_cast<Room&>(*stage); }

}  // namespace statecraft
