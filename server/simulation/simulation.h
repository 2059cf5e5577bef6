#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "server/scripting/room_scripts.h"
#include "server/world/checksum.h"
#include "server/world/world.h"

namespace statecraft {

/// The parts of a step, in order.
enum class StepPhase : uint8_t { kInput, kSense, kDecide, kMove, kHits, kSpawn };

/// The kinds of work of which a step does only so much.
enum class Budgeted : uint8_t { kCircles, kSearches, kPaths };
/// For each, in how many steps it ran out.
using BudgetCounts = std::array<uint64_t, 3>;

/// One running match, as its host sees it. It belongs to one thread at a time, and has no clock:
/// the same game, seed and calls give the same HashOf after every step.
class Simulation final : public World {
 public:
  /// The map's entities appear in the first step.
  Simulation(std::shared_ptr<const Game> game, uint64_t seed);

  Seats& seats() { return seats_; }
  /// What is held stays held until the next call.
  void SetInput(PlayerId id, const InputFrame& frame, uint32_t view_gap);
  /// Goes over to another version of the game, between steps. Entities keep their ids, and by name
  /// their states and whatever parameters have changed. A new scene begins.
  void Reload(std::shared_ptr<const Game> game);

  /// Called at the end of each phase.
  using Lap = std::function<void(StepPhase)>;

  /// Throws whatever a user's action does, after which the room is good for nothing.
  void Step(const Lap& lap = nullptr) {
    Play(lap);
    Settle(lap);
  }
  /// The halves of a step: all up to the hits, and then entities going and coming. Between them,
  /// only `arrivals` may be called. It says how many entities Settle will make.
  void Play(const Lap& lap);
  size_t arrivals() const;
  void Settle(const Lap& lap);
  /// How many entities have been asked for, and are yet to be made.
  size_t births() const { return population_.queued(); }
  size_t loose_bodies() const { return scene_->obstacles.loose_bodies(); }
  /// Since the last call.
  BudgetCounts TakeExhausted() { return std::exchange(exhausted_, {}); }

  /// Starts to load what Step will read. It changes nothing.
  void Warm() const;

  /// Of the last step, in order. They do not say how a new scene has come about.
  std::span<const Change> changes() const { return changes_; }
  std::span<const std::string> announcements() const { return announcements_; }
  std::span<const PrivateMessage> messages() const { return messages_; }
  /// Null unless the game has scripts.
  RoomScripts* scripts() { return scripts_.get(); }
  std::vector<ScriptNote> TakeScriptNotes() {
    return scripts_ ? scripts_->TakeNotes() : std::vector<ScriptNote>();
  }

 private:
  struct ReloadMap;

  /// For the present version of the game.
  void StartScripts();
  /// Keeps hp within a most that has changed, and has clients told.
  void FollowMaxHp();
  void Sense();
  void Decide();
  void RunHandlers();
  void NoteBudget(Budgeted work, bool ran_out) {
    exhausted_[std::to_underlying(work)] += ran_out ? 1 : 0;
  }
  void Move(Entity& entity);
  void HandleOutOfPlay(Entity& entity);

  void RemoveAndSpawn();
  /// Where an entity stands if it becomes a `kind`; nothing while there is no room.
  std::optional<Vec2> RoomToBecome(const Entity& entity, const Kind& kind);
  void MakeOwnEntity();
  void Make(const Birth& birth);
  /// Makes `entity` what `spawn` says, but for its machines.
  void ApplySpawn(Entity& entity, const Spawn& spawn);
  void ChangeMap(const MapChange& change);
  /// False if the new game has no place for it.
  bool Renew(Entity& entity, ReloadMap& mapping);

  /// Where players begin, if not at the map's starts.
  std::vector<Vec2> entrance_;
  BudgetCounts exhausted_{};
  std::unique_ptr<RoomScripts> scripts_;
};

/// The seed of the room `name`, on a server with the seed `server_seed`.
uint64_t RoomSeed(uint64_t server_seed, std::string_view name);

}  // namespace statecraft
