#pragma once

#include <memory>
#include <vector>

#include "server/connections/client_connection.h"
#include "server/connections/counters.h"
#include "server/replication/game_version.h"
#include "server/replication/own_state_writer.h"
#include "server/replication/viewpoint.h"
#include "server/stream/content_view.h"
#include "server/stream/flight_window.h"
#include "server/stream/pacer.h"

namespace statecraft {
namespace wire {
class Download;
class Input;
}  // namespace wire

/// What one connection has been sent of a game, and has acknowledged: manifests, downloads and
/// snapshots. A room's member or a replay's viewer owns it, and drops it with the connection.
class SnapshotStream {
 public:
  /// With this many reliable messages and fragments waiting, it misses what it can do without.
  static constexpr size_t kLongestBacklog = 1024;

  /// Both must outlive it.
  SnapshotStream(ClientConnection& connection, Counters& counters,
                 uint32_t most_bytes_per_second = Pacer::kSlowest)
      : connection_(&connection), pacer_(most_bytes_per_second), counters_(&counters) {}

  ClientConnection& connection() const { return *connection_; }
  size_t backlog() const { return connection_->link.reliable().backlog(); }

  /// Begins the next epoch. The client must have loaded the last, if there was one.
  void SendManifest(std::shared_ptr<const MapPackage> package, Time now);
  const std::shared_ptr<const MapPackage>& package() const { return package_; }
  uint32_t epoch() const { return epoch_; }
  /// Whether the client has acknowledged the last manifest.
  bool loaded() const { return loaded_; }
  /// When the client has taken too long over it.
  Time load_deadline() const { return load_deadline_; }
  /// A refusal should end the connection.
  Verdict Download(const wire::Download& request, AddressBook& addresses, Time now);

  /// Takes what an input packet says of the manifest, the snapshots and the link.
  void Acknowledge(const wire::Input& input);
  /// Until then, a client that asks for the debug overlay is told that it cannot have it.
  void AllowShapes() { may_see_shapes_ = true; }
  bool wants_shapes() const { return wants_shapes_ && may_see_shapes_; }
  bool wants_lateness() const { return wants_lateness_; }
  OwnView& own_view() { return own_view_; }
  Viewpoint& viewpoint() { return viewpoint_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  /// Call once for each snapshot that is due. Returns how many bytes of records it may have, or 0
  /// if it must not be sent.
  size_t NextBudget() {
    const size_t budget = pacer_.NextBudget();
    if (connection_->link.route().stream == 0) return budget;
    if (!window_.Next() || budget == 0) return 0;
    window_.OnSent();
    return budget;
  }
  Pacer& pacer() { return pacer_; }
  const Pacer& pacer() const { return pacer_; }

  /// Sends what has changed of shared text and tables, unless the link is behind.
  void SendContents(const Room& room, const Entity* own);
  /// Queues a message unless the backlog is full, and counts it if so.
  void SendIfRoom(const SharedMessage& message);
  void Notify(std::string_view text);
  /// Counts the command if it is refused.
  void AnswerCommand(std::string_view command, std::string_view refusal);

  /// Starts to load what a snapshot reads, but for what that points to.
  void Warm() const { Prefetch(this, static_cast<const void*>(&counters_)); }

 private:
  ClientConnection* connection_;
  uint32_t epoch_ = 0;
  bool loaded_ = false;
  bool wants_shapes_ = false;
  bool may_see_shapes_ = false;
  bool wants_lateness_ = false;
  Viewpoint viewpoint_;
  Pacer pacer_;

  Counters* counters_;
  std::shared_ptr<const MapPackage> package_;
  Time load_deadline_;
  OwnView own_view_;
  ContentView contents_;
  /// Only for a WebSocket.
  FlightWindow window_;
  /// Which of the package's assets the client has asked for.
  std::vector<bool> downloaded_;
};

}  // namespace statecraft
