#pragma once

#include <cassert>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/capacity/stopwatch.h"
#include "server/host/member.h"
#include "server/host/roster.h"
#include "server/host/server_state.h"
#include "server/host/step_stats.h"
#include "server/host/transition_log.h"
#include "server/recording/recorder.h"
#include "server/stream/snapshot_sender.h"

namespace statecraft {

namespace wire {
class Input;
}

/// A room together with its clients: their input goes in, and their snapshots come out.
///
/// It belongs to a worker. A step that would hold the worker up is taken aside, on a helper thread.
/// The members stay the worker's meanwhile, and whatever they do to the simulation waits.
class HostedRoom {
 public:
  /// How far ahead a loop over the members starts to load them. More would overflow the processor's
  /// queue of loads.
  static constexpr size_t kWarmAhead = 16;

  /// Work on more entities than this is never begun on a worker.
  static constexpr size_t kManyEntities = 2000;

  /// `seat` is the first that was claimed in it.
  HostedRoom(ServerState& server, SnapshotSender& sender, const Stopwatch& stopwatch,
             const Seat& seat);
  ~HostedRoom() { Await(); }
  HostedRoom(const HostedRoom&) = delete;
  HostedRoom& operator=(const HostedRoom&) = delete;

  const std::shared_ptr<const GameVersion>& game_version() const { return game_version_; }
  /// Has it go over to the server's version of the game, at one of its next steps.
  void Outdate() { outdated_ = true; }
  /// Calls `task` between two steps: now, unless it is aside.
  void BetweenSteps(std::move_only_function<void()> task);
  /// Has transitions noted, for the next few seconds. Only between steps.
  TransitionLog& WatchTransitions();

  uint64_t id() const { return id_; }
  const std::string& name() const { return name_; }
  /// Only between steps.
  Simulation& room() {
    assert(!aside());
    return room_;
  }
  /// How many it has the memory of, as of its last step.
  size_t entities() const { return entities_; }
  RoomMeter& meter() { return meter_; }
  std::span<const std::unique_ptr<Member>> members() const { return members_; }
  Member* Find(const std::string& player_id) const;

  /// Each sends the manifest. Resume gives a member's place and character to a new connection.
  Member& Add(SnapshotStream stream, const Seat& seat, const JoinRequest& request, Time now);
  void Resume(Member& member, SnapshotStream stream, const Seat& seat, const JoinRequest& request,
              Time now);
  void Remove(Member& member);
  void SetAway(Member& member, bool away);
  /// False if it is malformed. The first of each epoch starts the member's snapshots.
  [[nodiscard]] bool TakeInput(Member& member, const wire::Input& input, Time now);
  /// It is answered after the step that takes it.
  void TakeCommand(Member& member, CommandText command);
  /// Sends a line of chat to everyone in the room; with no name, an announcement.
  void Say(std::string_view name, std::string_view text);

  /// Takes the steps up to the next snapshot, which is `due`. False if it has gone aside; call it
  /// again after Return. After a change of map the room stands still until its players have loaded
  /// it, or the game's time for that is up. These two throw whatever a user's action does, after
  /// which its members can only be removed.
  [[nodiscard]] bool TakeSteps(StepStats& figures, Time due, Time now);
  /// Takes it back from its helper, once it is `ready`.
  void Return(Time now);
  bool aside() const { return job_.valid(); }
  bool ready() const { return job_.wait_for(Duration::zero()) == std::future_status::ready; }
  void Await() const {
    if (aside()) job_.wait();
  }
  /// Says what the worker has just spent in TakeSteps.
  void NoteStepping(Duration spent);

  /// The members who have yet to be sent this turn's snapshot.
  std::span<const std::unique_ptr<Member>> unsent() const { return members().subspan(sent_); }
  /// Goes on to the next of them, having sent the first a snapshot if its connection is open.
  void SendNextSnapshot();

  /// For when it is to be closed.
  void set_broken() { broken_ = true; }
  bool broken() const { return broken_; }

 private:
  /// What the directory knows of the room.
  struct Listed {
    bool locked = false;
    /// Of its own machine; nothing if it has none.
    std::optional<uint16_t> state;

    bool operator==(const Listed&) const = default;
  };

  /// Gives it to the room, and to the recording.
  PlayerId Apply(const RoomInput& input);
  void BeginScene(Time now);
  void SendScene(Member& member, Time now);
  void StartPlaying(Member& member, Time now);
  /// Moves a spectator on to the next player, or back to the one before.
  void Watch(Member& spectator, bool backward);
  /// False while it has to wait for its progress.
  bool SyncSaves(Member& member);
  void WriteSaves(Member& member);
  const Entity* CharacterOf(const Member& member);

  // In hosted_room_steps.cpp.
  using Finish = void (HostedRoom::*)(Time now);
  /// Has a helper do `work`. Return then calls `finish`.
  void GoAside(std::move_only_function<void()> work, Finish finish);
  void BeginReload(Time now);
  void EndReload(Time now);
  void BeginTurn();
  void BeginStep(StepStats& figures, Time now);
  /// The rest of what a step does to the simulation, on either thread.
  void SettleStep(const Simulation::Lap& lap);
  void EndStep(Time now);
  /// Throws if there is no memory for so many more entities.
  void ClaimMemory(size_t arrivals);
  bool IsPeriodicTurn() const;
  bool WaitsForLoading();
  void FeedInputs();
  void PassOnResults(Time now);
  /// Null if it has left.
  Member* MemberPlaying(PlayerId player) const;
  void DoPeriodicWork();

  ServerState& server_;
  SnapshotSender& sender_;
  const Stopwatch& stopwatch_;
  std::shared_ptr<const GameVersion> game_version_;

  /// This group is the helper's while the room is aside.
  Simulation room_;
  Feed feed_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<TransitionLog> transition_log_;
  /// For entities that have just come, and the step until which it is held.
  MemoryBudget::Claim promised_;
  uint32_t promised_until_ = 0;
  Duration spent_aside_{};

  std::future<void> job_;
  Finish finish_ = nullptr;
  std::vector<std::move_only_function<void()>> postponed_;
  /// For how many more steps it is taken aside, unless it goes on being slow.
  uint32_t heavy_steps_ = 0;
  /// Of the turn in progress.
  uint32_t steps_taken_ = 0;
  size_t sent_ = 0;
  size_t entities_ = 0;
  RoomMeter meter_;
  /// What it is going over to.
  std::shared_ptr<const GameVersion> next_version_;
  /// Of the present scene.
  std::shared_ptr<const MapPackage> package_;
  uint32_t look_until_ = 0;
  std::vector<std::unique_ptr<Member>> members_;
  /// Of the last step.
  Duration lateness_{};
  uint32_t scene_ = 0;
  /// Counts steps, with those that it stood still for.
  uint32_t ticks_ = 0;
  uint32_t wait_until_ = 0;
  bool waiting_ = false;
  bool outdated_ = false;
  bool broken_ = false;
  bool has_saved_ = false;
  /// Nothing if it must be told anew.
  std::optional<Listed> listed_ = Listed();

  Roster roster_;
  LimitedLog script_log_;
  uint64_t id_;
  std::string name_;
};

}  // namespace statecraft
