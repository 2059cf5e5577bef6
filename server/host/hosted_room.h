#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/host/peer.h"
#include "server/replication/snapshot_writer.h"

namespace statecraft {

namespace wire {
class Snapshot;
}

/// A room together with its clients: their input goes in, and their snapshots come out.
class HostedRoom {
 public:
  HostedRoom(std::shared_ptr<const Game> game, uint64_t seed, std::string name)
      : room_(std::move(game), seed), feed_(room_), name_(std::move(name)) {}

  /// How far ahead a loop over the peers starts to load them. More would overflow the processor's
  /// queue of loads.
  static constexpr size_t kWarmAhead = 16;

  const std::string& name() const { return name_; }
  Room& room() { return room_; }
  const std::vector<Peer*>& peers() const { return peers_; }

  void Seat(Peer& peer);
  /// Starts a seated peer's snapshots, and gives it a character unless it is a spectator.
  void Admit(Peer& peer);
  void Unseat(Peer& peer);

  /// Moves a spectator on to the next player, or back to the one before.
  void Watch(Peer& spectator, bool backward);
  /// Sends a line of chat to everyone in the room.
  void Say(const Peer& speaker, std::string_view text);

  /// `sends` says that snapshots will follow.
  void Step(Duration lateness, bool sends);
  /// `message` and `writer` are scratch space.
  void SendSnapshot(Peer& peer, SnapshotWriter& writer, wire::Snapshot& message,
                    DatagramSink& sink);

 private:
  const Entity* CharacterOf(const Peer& peer);
  void AddShapes(const Peer& peer, Vec2 eye, size_t room_bytes, wire::Snapshot& message);

  Room room_;
  Feed feed_;
  std::vector<Peer*> peers_;
  /// Of the last two steps.
  std::array<Duration, kStepsPerSnapshot> lateness_{};
  std::string name_;
};

}  // namespace statecraft
