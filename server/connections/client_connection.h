#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/access/address_book.h"
#include "server/game/commands.h"
#include "server/host/directory.h"
#include "server/host/input_queue.h"
#include "server/replication/viewpoint.h"
#include "server/saves/save_store.h"
#include "server/stream/pacer.h"
#include "server/world/entity.h"
#include "shared/transport/connection.h"

namespace statecraft {

class HostedRoom;
struct MapPackage;
namespace wire {
class Goodbye;
}

/// The server's end of one client. It belongs to one worker at a time.
struct Peer {
  enum class Stage : uint8_t {
    /// The handshake is answered, and Join has not arrived.
    kGreeted,
    /// Join has arrived, and has been given no seat.
    kAsking,
    /// It has a seat, and waits to load the room's present scene, or for its saved progress.
    kLoading,
    kPlaying,
    /// It has been told goodbye, and is told again if it goes on sending.
    kClosing,
  };

  /// After so long a silence, it is sent no snapshots and is shown as away.
  static constexpr std::chrono::seconds kAwayAfter{2};
  /// With this many reliable messages and fragments waiting, it misses what it can do without.
  static constexpr size_t kLongestBacklog = 1024;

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
  bool away = false;
  /// It has acknowledged the last manifest that it was sent.
  bool loaded = false;
  PlayerId player = kNoPlayer;
  uint32_t view_gap = 0;
  uint32_t id = 0;
  /// Of the last manifest that it was sent.
  uint32_t epoch = 0;
  /// The id that it had on another worker, which forwards its packets until it uses the new one.
  std::optional<uint32_t> old_id;
  InputQueue inputs;
  Viewpoint viewpoint;
  Pacer pacer;
  TokenBucket packets;
  TokenBucket bytes;
  HostedRoom* room = nullptr;
  Connection connection;

  /// When a stage without a seat, or loading, has taken too long.
  Time deadline;
  /// Unique to the connection.
  Key handshake_hash{};
  AddressBook::Lease lease;
  /// A new address that has been sent a secret, and has not sent it back.
  struct Trial {
    Route route;
    uint64_t secret = 0;
    Time next_at;
  };
  std::unique_ptr<Trial> trial;
  /// Fragments sent to it, each of which it may answer outside its limits.
  uint32_t acks_owed = 0;

  Seat seat;
  std::string name;
  uint64_t session = 0;
  /// Whom a spectator follows.
  PlayerId watching = kNoPlayer;
  /// The last manifest that it was sent, and which of its assets it has asked for.
  std::shared_ptr<const MapPackage> package;
  uint32_t scene = 0;
  std::vector<bool> downloaded;
  bool wants_roster = false;
  uint64_t roster_sent = 0;
  /// In a game that saves, and whether the room has what it holds.
  std::unique_ptr<SaveStore::Lease> save_lease;
  bool restored = false;
  TokenBucket chat;
  TokenBucket commands;
  /// Those that came before it had a character.
  std::vector<CommandText> early_commands;

  /// While greeted: the client's Noise message and the answer, in case it asks again.
  std::string hello;
  std::string welcome;
  /// While closing.
  std::shared_ptr<const wire::Goodbye> goodbye;
};

}  // namespace statecraft
