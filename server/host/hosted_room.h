#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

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
class HostedRoom {
 public:
  /// How far ahead a loop over the members starts to load them. More would overflow the processor's
  /// queue of loads.
  static constexpr size_t kWarmAhead = 16;

  /// `seat` is the first that was claimed in it.
  HostedRoom(ServerState& server, SnapshotSender& sender, const Seat& seat);

  const std::shared_ptr<const GameVersion>& game_version() const { return game_version_; }
  /// Has it go over to the server's version of the game, at one of its next steps.
  void Outdate() { outdated_ = true; }
  /// Has transitions noted, for the next few seconds.
  TransitionLog& WatchTransitions();

  uint64_t id() const { return id_; }
  const std::string& name() const { return name_; }
  Simulation& room() { return room_; }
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
  /// Moves a spectator on to the next player, or back to the one before.
  void Watch(Member& spectator, bool backward);
  /// Sends a line of chat to everyone in the room; with no name, an announcement.
  void Say(std::string_view name, std::string_view text);

  /// Takes the steps up to the next snapshot, which is `due`. After a change of map
  /// the room stands still until its players have loaded it, or the game's time for that is up.
  /// Throws whatever a user's action does, after which its members can only be removed.
  void TakeSteps(StepStats& figures, Time due, Time now);
  void SendSnapshot(Member& member);
  /// For when one of those has thrown.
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
  void Reload(Time now);
  void BeginScene(Time now);
  void SendScene(Member& member, Time now);
  void StartPlaying(Member& member, Time now);
  void BeginTurn(Time now);
  void Step(StepStats& figures, Time now);
  bool WaitsForLoading();
  void FeedInputs();
  void PassOnResults();
  void DoPeriodicWork(Time now);
  /// False while it has to wait for its progress.
  bool SyncSaves(Member& member);
  void WriteSaves(Member& member);
  const Entity* CharacterOf(const Member& member);

  ServerState& server_;
  SnapshotSender& sender_;
  std::shared_ptr<const GameVersion> game_version_;
  Simulation room_;
  Feed feed_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<TransitionLog> transition_log_;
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
  uint64_t id_;
  std::string name_;
};

}  // namespace statecraft
