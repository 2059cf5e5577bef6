#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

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
  /// How far ahead a loop over the peers starts to load them. More would overflow the processor's
  /// queue of loads.
  static constexpr size_t kWarmAhead = 16;

  /// `seat` is the first that was claimed in it.
  HostedRoom(ServerState& server, SnapshotSender& sender, const Seat& seat);

  const std::shared_ptr<const GameVersion>& game_version() const { return game_version_; }
  /// Has it go over to the commons' edition, at one of its next steps.
  void Outdate() { outdated_ = true; }
  /// Has transitions noted, for the next few seconds.
  TransitionLog& Look();

  uint64_t id() const { return id_; }
  const std::string& name() const { return name_; }
  Simulation& room() { return room_; }
  const std::vector<Peer*>& peers() const { return peers_; }
  Peer* Find(const std::string& player_id) const;

  /// Sends it the manifest. It takes the place and the character of `before`, if that is not null.
  void Add(Peer& peer, Peer* before, Time now);
  void Remove(Peer& peer);
  void SetAway(Peer& peer, bool away);
  /// False if it is malformed. The first of each epoch starts the peer's snapshots.
  [[nodiscard]] bool TakeInput(Peer& peer, const wire::Input& input, Time now);
  /// It is answered after the step that takes it.
  void TakeCommand(Peer& peer, CommandText command);
  /// Moves a spectator on to the next player, or back to the one before.
  void Watch(Peer& spectator, bool backward);
  /// Sends a line of chat to everyone in the room; with no name, an announcement.
  void Say(std::string_view name, std::string_view text);

  /// Takes the steps up to the next snapshot, which is `due`. After a change of map
  /// the room stands still until its players have loaded it, or the game's time for that is up.
  /// Throws whatever a user's action does, after which its peers can only be removed.
  void TakeSteps(StepStats& figures, Time due, Time now);
  void SendSnapshot(Peer& peer);
  /// The peers that another server has taken the progress of. They must go.
  std::vector<Peer*> TakeOusted() { return std::exchange(ousted_, {}); }

 private:
  PlayerId Tell(const RoomInput& input);
  void Reload(Time now);
  void BeginScene(Time now);
  void SendScene(Peer& peer, Time now);
  void Admit(Peer& peer, Time now);
  void BeginTurn(Time now);
  void Step(StepStats& figures, Time now);
  bool WaitsForLoading();
  void FeedInputs();
  void Report();
  void Tend(Time now);
  /// False while it has to wait for its progress.
  bool SyncProgress(Peer& peer);
  const Entity* CharacterOf(const Peer& peer);

  ServerState& server_;
  SnapshotSender& sender_;
  std::shared_ptr<const GameVersion> game_version_;
  Simulation room_;
  Feed feed_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<TransitionLog> transition_log_;
  uint32_t look_until_ = 0;
  std::vector<Peer*> peers_;
  /// Of the last step.
  Duration lateness_{};
  uint32_t scene_ = 0;
  /// Counts steps, with those that it stood still for.
  uint32_t ticks_ = 0;
  uint32_t wait_until_ = 0;
  bool waiting_ = false;
  bool outdated_ = false;
  /// What the directory has been told: whether it is locked, and its own machine's state.
  std::pair<bool, int> described_{false, -1};
  size_t roster_readers_ = 0;
  Roster roster_;
  std::vector<Peer*> ousted_;
  uint64_t id_;
  std::string name_;
};

}  // namespace statecraft
