#pragma once

#include <memory>

#include "server/host/counters.h"
#include "server/host/peer.h"
#include "server/replication/snapshot_writer.h"

namespace statecraft {

namespace wire {
class Snapshot;
}

/// Makes and sends snapshots, for all the rooms of one worker.
class Outlet {
 public:
  Outlet(DatagramSink& sink, Counters& counters);
  ~Outlet();
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;

  /// Sends what the peer's link has room for. `character` is its own or, for a spectator, the one
  /// that it follows, if any. `lateness` is the room's.
  void SendSnapshot(Peer& peer, Room& room, Feed& feed, const Entity* character, Duration lateness);

  /// For anything else on this thread that writes records.
  SnapshotWriter& writer() { return writer_; }
  Counters& counters() { return counters_; }

 private:
  void AddShapes(const Peer& peer, Room& room, Vec2 eye);

  DatagramSink& sink_;
  Counters& counters_;
  SnapshotWriter writer_;
  /// Reused, so that play allocates nothing.
  std::unique_ptr<wire::Snapshot> message_;
};

}  // namespace statecraft
