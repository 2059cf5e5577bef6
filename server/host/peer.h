#pragma once

#include <optional>
#include <string>

#include "server/host/directory.h"
#include "server/host/input_queue.h"
#include "server/replication/viewpoint.h"
#include "server/world/entity.h"
#include "shared/net/connection.h"

namespace statecraft {

class HostedRoom;

/// The server's end of one client. It belongs to one worker at a time.
struct Peer {
  enum class Stage : uint8_t {
    /// The handshake is answered, and Join has not arrived.
    kGreeted,
    /// It has a seat, and has not acknowledged the manifest.
    kLoading,
    kPlaying,
    /// It has been told goodbye, and is told again if it goes on sending.
    kClosing,
  };

  explicit Peer(Connection established) : connection(std::move(established)) {}

  /// Starts to load what a step reads and, `with_connection`, what a packet does.
  void Warm(bool with_connection) const {
    Prefetch(this, &viewpoint);
    if (!with_connection) return;
    Prefetch(&viewpoint, &connection);
    connection.Warm();
  }

  Stage stage = Stage::kGreeted;
  bool wants_shapes = false;
  bool wants_lateness = false;
  PlayerId player = kNoPlayer;
  uint32_t view_gap = 0;
  uint32_t id = 0;
  /// The id that it had on another worker, which forwards its packets until it uses the new one.
  std::optional<uint32_t> old_id;
  InputQueue inputs;
  Viewpoint viewpoint;
  Connection connection;

  /// When any stage but kPlaying has taken too long.
  Time deadline;
  HostedRoom* room = nullptr;
  Seat seat;
  std::string name;
  /// Whom a spectator follows.
  PlayerId watching = kNoPlayer;
  /// The assets that it has asked for.
  std::vector<bool> downloaded;
  /// When its chat will have been paid for, at one line a second.
  Time chat_paid_at;
  /// While greeted: the client's Noise message and the answer, in case it asks again.
  std::string hello;
  std::string welcome;
  /// While closing: a wire::Goodbye's fields.
  int goodbye_reason = 0;
  std::string goodbye_detail;
};

}  // namespace statecraft
