#pragma once

#include <memory>

#include "server/replication/snapshot_writer.h"
#include "server/stream/snapshot_stream.h"

namespace statecraft {

namespace wire {
class Snapshot;
}

/// How a client's frames are arriving, as Snapshot::lead and overdue tell it.
struct InputTiming {
  int lead = 0;
  int overdue = 0;
};

/// Makes and sends snapshots, for all the rooms of one worker.
class SnapshotSender {
 public:
  /// Whom a snapshot is for.
  struct Recipient {
    /// Its own character or, for a spectator, the one that it follows, if any.
    const Entity* character = nullptr;
    bool plays = false;
    /// Its view is kept up to date, but nothing is sent.
    bool away = false;
    uint32_t applied_frame = 0;
    /// Of a client that predicts.
    std::optional<InputTiming> timing;
  };

  explicit SnapshotSender(DatagramSink& sink);
  ~SnapshotSender();
  SnapshotSender(const SnapshotSender&) = delete;
  SnapshotSender& operator=(const SnapshotSender&) = delete;

  /// Sends what the stream's link has room for. `lateness` is the room's.
  void Send(SnapshotStream& stream, const Recipient& to, Simulation& room, Feed& feed,
            Duration lateness);

 private:
  void AddShapes(const Viewpoint& viewpoint, Simulation& room, Vec2 eye);

  DatagramSink& sink_;
  SnapshotWriter writer_;
  OwnStateWriter own_writer_;
  /// Reused, so that play allocates nothing.
  std::unique_ptr<wire::Snapshot> message_;
};

}  // namespace statecraft
