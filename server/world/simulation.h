#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/world/combat.h"
#include "server/world/group_totals.h"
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

/// What became of a player's command.
struct CommandResult {
  PlayerId player = kNoPlayer;
  std::string command;
  /// Empty if it was accepted.
  std::string refusal;
};

/// The parts of a step, in order.
enum class StepPhase : uint8_t { kInput, kSense, kDecide, kMove, kHits, kSpawn };

/// One running match. It belongs to one thread at a time, and has no clock: the same game, seed and
/// calls give the same Hash after every step.
class Simulation final : public AgentContext {
 public:
  /// How many entities actions can make in one step.
  static constexpr size_t kMostSpawnsPerStep = 256;

  /// The map's entities appear in the first step.
  Simulation(std::shared_ptr<const Game> game, uint64_t seed);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// The player's character appears in the next step. Ids are reused.
  PlayerId AddPlayer(std::string name);
  void RemovePlayer(PlayerId id);
  /// What is held stays held until the next call.
  void SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap);
  void SetAway(PlayerId id, bool away) { players_[id].away = away; }
  /// Gives a player what the store has.
  void SetSaved(PlayerId id, const NamedValues& values);
  /// Any text is safe. It gets a CommandResult in the step that takes it.
  void AddCommand(PlayerId id, CommandText command);
  /// Goes over to another version of the game, between steps. Entities keep their ids, and by name
  /// their states and whatever parameters have changed. A new scene begins.
  void Reload(std::shared_ptr<const Game> game);

  /// `lap`, if there is one, is called at the end of each phase. Throws whatever a user's action
  /// does, after which the room is good for nothing.
  void Step(const std::function<void(StepPhase)>& lap = nullptr);
  /// Starts to load what Step will read. It changes nothing.
  void Warm() const;

  const Game& game() const { return *game_; }
  const Map& map() const { return *map_; }
  const Level& level() const { return *level_; }
  /// By id, with the seats that are empty.
  std::span<const Player> players() const { return players_; }
  const Player& player(PlayerId id) const { return players_[id]; }
  const std::string& NameOf(PlayerId id) const { return records_[id].name; }
  /// The player's saved values that differ from those `stored`.
  NamedValues Unsaved(PlayerId id, const NamedValues& stored);
  /// By slot, with those that are no longer present. References last until the end of a step.
  std::span<const Entity> entities() const { return entities_; }
  /// The slots of the entities that are present, in order.
  std::span<const uint32_t> present() const { return present_; }
  /// Of the last step, in order.
  std::span<const Change> changes() const { return changes_; }
  std::span<const CommandResult> command_results() const { return command_results_; }
  std::span<const std::string> announcements() const { return announcements_; }
  /// Goes up with each change of map and each reload. Slots then mean something else, and changes()
  /// does not say how.
  uint32_t scene() const { return scene_; }
  bool locked() const { return locked_; }
  uint64_t Hash() const;

  /// The room's own entity; null if the game has none, or before the first step.
  Entity* own() { return Find(own_); }
  Entity& At(uint32_t slot) { return entities_[slot]; }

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

  /// At the end of this step or soon after, an entity of another kind takes its place and its
  /// player.
  void Become(Entity& entity, const Kind& kind);
  /// At the end of this step, moves the players to a map, which begins anew. Without `keep`, so do
  /// they.
  void Travel(const Entrance& to, bool keep) { map_change_ = {to, keep}; }
  /// False if there have been too many lately.
  bool Announce(std::string text);
  void set_locked(bool locked) { locked_ = locked; }
  /// What its player has sent in this step or, for the room's own entity, what anybody has.
  std::optional<double> ArgumentOf(const Entity& entity, const CommandName& name) const;
  int CountOf(size_t kind) const { return counts_[kind]; }
  Neighbours& neighbours() { return *neighbours_; }
  Obstacles& obstacles() { return *obstacles_; }
  Combat& combat() { return combat_; }
  Navigator& navigator() { return navigator_; }

 private:
  struct Birth {
    Spawn spawn;
    Vec2 velocity;
    EntityRef owner;
    PlayerId player = kNoPlayer;
    bool by_action = false;
    const Spawn* origin = nullptr;
    /// The slot of the entity that it takes the place of.
    std::optional<uint32_t> heir_to;
  };
  struct MapChange {
    Entrance to;
    bool keep = true;
  };

  struct RestingSlot {
    uint32_t slot = 0;
    uint32_t free_step = 0;
  };

  void OnPlayback(Agent& agent, size_t layer, uint16_t fade_steps, bool retimed) override;
  void OnEvent(Agent& agent, uint16_t event) override;

  double Answer(Agent& asker, size_t query) override {
    return group_totals_.Answer(static_cast<Entity&>(asker), query);
  }

  void TakeCommands();
  void Decide();
  void Move(Entity& entity);
  void Lose(Entity& entity);

  void MarkLeaving(Entity& entity);
  void RemoveAndSpawn();
  void Transform();
  void Bury(Entity& entity);
  void ListPresent();
  Entity& TakeSlot();
  void Make(const Birth& birth);
  /// Makes `entity` what `spawn` says, but for its machines.
  void Shape(Entity& entity, const Spawn& spawn);
  Spawn StartFor(PlayerId id) const;

  /// Leaves the entities as they are, and has everything that was worked out from them forgotten.
  void SetScene(const Map& map);
  void Arrive(const MapChange& change);
  void Repopulate();
  struct ReloadMap;
  /// False if the new game has no place for it.
  bool Renew(Entity& entity, ReloadMap& mapping);

  std::shared_ptr<const Game> game_;
  const Map* map_ = nullptr;
  const Level* level_ = nullptr;
  std::vector<Entity> entities_;
  std::vector<uint32_t> present_;
  std::vector<Player> players_;
  std::vector<Change> changes_;
  std::vector<Birth> births_;
  std::vector<uint32_t> leaving_;
  std::vector<EntityRef> becoming_;
  /// This step's accepted commands, by the sender's id.
  std::vector<std::pair<uint32_t, Command>> commands_;
  std::vector<CommandResult> command_results_;
  std::vector<std::string> announcements_;
  std::optional<MapChange> map_change_;
  EntityRef own_;
  uint32_t commands_waiting_ = 0;
  uint32_t scene_ = 0;
  bool locked_ = false;
  bool repopulated_ = false;
  /// Never empty; they are made anew for each scene.
  std::optional<Neighbours> neighbours_;
  std::optional<Obstacles> obstacles_;
  Navigator navigator_;
  Combat combat_;
  GroupTotals group_totals_;

  /// By player.
  std::vector<PlayerRecord> records_;
  std::vector<Birth> being_born_;
  Ring<RestingSlot> resting_;
  std::vector<int> counts_;
  /// Where players begin, if not at the map's starts.
  std::vector<Vec2> entrance_;
  uint32_t last_id_ = 0;
  /// Of entities that actions have made or asked for: in all, and in this step.
  uint32_t made_ = 0;
  uint32_t made_now_ = 0;
  /// The step by which the announcements so far will have been paid for.
  uint32_t announced_until_ = 0;
};

inline Simulation& Entity::room() const { return static_cast<Simulation&>(*stage); }

/// The seed of the room `name`, on a server with the seed `server_seed`.
uint64_t RoomSeed(uint64_t server_seed, std::string_view name);

}  // namespace statecraft
