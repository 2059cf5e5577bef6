#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/paths/navigator.h"
#include "server/world/combat.h"
#include "server/world/group_totals.h"
#include "server/world/neighbours.h"
#include "server/world/obstacles.h"
#include "server/world/seats.h"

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
  /// Of an event.
  float value = 0;
};

/// What Room::Send was given.
struct PrivateMessage {
  PlayerId to = kNoPlayer;
  std::string name;
  Value value;
};

/// The Room, as the built-in actions see it: with the systems that they give work to.
class World : public Room {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  Neighbours& neighbours() { return scene_->neighbours; }
  Combat& combat() { return scene_->combat; }
  Navigator& navigator() { return scene_->navigator; }
  /// Null unless the game has scripts.
  ScriptHost* script_host() { return script_host_; }

  const Game& game() const final { return *game_; }
  const Map& map() const final { return scene_->map; }
  uint32_t scene() const final { return scene_number_; }
  std::span<const Player> players() const final { return seats_.players(); }
  const Player& player(PlayerId id) const final { return seats_.players()[id]; }
  const std::string& NameOf(PlayerId id) const final { return seats_.NameOf(id); }
  std::optional<double> ArgumentOf(const Entity& entity, const CommandName& name) const final {
    return seats_.ArgumentOf(entity, name);
  }
  std::span<const Entity> entities() const final { return population_.entities(); }
  std::span<const uint32_t> present() const final { return population_.present(); }
  Entity& At(uint32_t slot) final { return population_.At(slot); }
  Entity* Find(EntityRef ref) final { return population_.Find(ref); }
  Entity* Find(Entity& self, Who who) final { return population_.Find(self, who); }
  Entity* own() final { return population_.own(); }
  int CountOf(size_t kind) const final { return population_.CountOf(kind); }
  void ForEachAt(const Entity& self, Who group, const Box& area,
                 const std::function<void(Entity&)>& visit) final;
  void Remove(Entity& entity) final { population_.Remove(entity); }
  void Become(Entity& entity, const Kind& kind) final { population_.Become(entity, kind); }
  void Teleport(Entity& entity, Vec2 feet) final;
  void SetTeam(Entity& entity, uint8_t team) final;
  void Travel(const Entrance& to, bool keep) final { map_change_ = {to, keep}; }
  bool Announce(std::string text) final;
  bool Send(PlayerId to, std::string name, Value value) final;
  bool locked() const final { return locked_; }
  void set_locked(bool locked) final { locked_ = locked; }

 protected:
  /// All that is worked out from one map and the entities on it.
  struct Scene {
    Scene(const Game& game, const Map& its_map, Population& population)
        : map(its_map),
          walls(*map.level),
          neighbours(game, population),
          obstacles(map, walls, population),
          navigator(walls) {}

    const Map& map;
    Walls walls;
    Neighbours neighbours;
    Obstacles obstacles;
    Navigator navigator;
    Combat combat;
    /// The slot whose circles are sensed first.
    uint32_t first_to_sense = 0;
  };
  struct MapChange {
    Entrance to;
    bool keep = true;
  };

  World(std::shared_ptr<const Game> game, uint64_t seed);
  /// Leaves the entities as they are, and has everything that was worked out from them forgotten.
  void BeginScene(const Map& map);

  std::shared_ptr<const Game> game_;
  Population population_;
  Seats seats_{population_};
  std::vector<Change> changes_;
  std::vector<std::string> announcements_;
  std::vector<PrivateMessage> messages_;
  ScriptHost* script_host_ = nullptr;
  std::optional<MapChange> map_change_;
  /// Never empty.
  std::optional<Scene> scene_;
  GroupTotals group_totals_;

 private:
  bool QueueSpawn(const Spawn& spawn, Vec2 velocity, EntityRef owner) final {
    return population_.Add(spawn, velocity, owner);
  }
  void OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) final;
  void OnEvent(Agent& agent, uint16_t event, float value) final;
  double Answer(Agent& asker, size_t query) final;
  Terrain GatherTerrain(const Character& character) final;
  Terrain GatherProps(const Character& character, const Box& area) final;
  Vec2 OffsetTo(const Character& character, Bearing bearing) final;

  uint32_t scene_number_ = 0;
  bool locked_ = false;
  StepAllowance announcing_;
};

inline World& WorldOf(const Entity& entity) { return static_cast<World&>(entity.room()); }

}  // namespace statecraft
