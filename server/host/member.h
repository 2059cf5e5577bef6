#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/game/commands.h"
#include "server/host/directory.h"
#include "server/host/input_queue.h"
#include "server/saves/save_store.h"
#include "server/stream/snapshot_stream.h"
#include "server/world/entity.h"

namespace statecraft {

/// Somebody with a seat in a hosted room, as a player or a spectator. The room owns it. It outlives
/// any one connection: to resume is to replace its `session`.
struct Member {
  /// After so long a silence, it is sent no snapshots and is shown as away.
  static constexpr std::chrono::seconds kAwayAfter{2};

  /// All that belongs to the present connection.
  struct Session {
    /// Whether it is being sent snapshots. If not, it has the room's present scene to load, or
    /// waits for its saved progress.
    bool playing = false;
    /// Another server has taken the player's progress, so this connection must go.
    bool ousted = false;
    SnapshotStream stream;
    /// Of the last manifest that it was sent.
    uint32_t scene = 0;
    bool wants_roster = false;
    uint64_t roster_sent = 0;
    /// Those that came before it had a character.
    std::vector<CommandText> early_commands;
  };

  ClientConnection& connection() const { return session.stream.connection(); }

  /// Starts to load what a step reads and, with `for_packet`, what a packet does.
  void Warm(bool for_packet) const {
    Prefetch(this, &session.stream);
    inputs.Warm();
    if (for_packet) session.stream.Warm();
  }

  /// The same for what a snapshot reads through the member, which must itself have come.
  void WarmConnection() const {
    PrefetchAll(session.stream.viewpoint().in_view);
    connection().Warm();
  }

  PlayerId player = kNoPlayer;
  uint32_t view_gap = 0;
  bool away = false;
  Session session;
  InputQueue inputs;

  Seat seat;
  std::string name;
  /// JoinRequest::session: which run of a client this is.
  uint64_t client_run = 0;
  /// Whom a spectator follows.
  PlayerId watching = kNoPlayer;
  /// How many players on it has asked to move, or back.
  int8_t watch_moves = 0;
  /// In a game that saves, and whether the room has what it holds.
  std::unique_ptr<SaveStore::Lease> save_lease;
  bool restored = false;
  TokenBucket chat;
  TokenBucket commands;
};

}  // namespace statecraft
