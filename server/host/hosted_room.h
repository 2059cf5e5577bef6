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

  const std::string& name() const { return name_; }
  Room& room() { return room_; }
  const std::vector<Peer*>& peers() const { return peers_; }

  void Seat(Peer& peer);
  /// Gives a seated peer its character.
  void Admit(Peer& peer);
  void Unseat(Peer& peer);

  /// `sends` says that snapshots will follow.
  void Step(bool sends);
  /// `message` and `writer` are scratch space.
  void SendSnapshot(Peer& peer, SnapshotWriter& writer, wire::Snapshot& message,
                    DatagramSink& sink);

 private:
  Room room_;
  Feed feed_;
  std::vector<Peer*> peers_;
  std::string name_;
};

}  // namespace statecraft
