#pragma once

#include <memory>

#include "server/connections/client_connection.h"
#include "server/connections/counters.h"
#include "server/replication/snapshot_writer.h"

namespace statecraft {

namespace wire {
class Snapshot;
}

/// Makes and sends snapshots, for all the rooms of one worker.
class SnapshotSender {
 public:
  SnapshotSender(DatagramSink& sink, Counters& counters);
  ~SnapshotSender();
  SnapshotSender(const SnapshotSender&) = delete;
  SnapshotSender& operator=(const SnapshotSender&) = delete;

  /// Sends what the peer's link has room for. `character` is its own or, for a spectator, the one
  /// that it follows, if any. `lateness` is the room's.
  void SendSnapshot(Peer& peer, Simulation& room, Feed& feed, const Entity* character,
                    Duration lateness);

  /// For anything else on this thread that writes records.
  SnapshotWriter& writer() { return writer_; }
  Counters& counters() { return counters_; }

 private:
  void AddShapes(const Peer& peer, Simulation& room, Vec2 eye);

  DatagramSink& sink_;
  Counters& counters_;
  SnapshotWriter writer_;
  /// Reused, so that play allocates nothing.
  std::unique_ptr<wire::Snapshot> message_;
};

}  // namespace statecraft
