#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/access/join_request.h"
#include "server/access/refusal.h"
#include "server/capacity/headroom.h"
#include "server/capacity/memory_budget.h"

namespace statecraft {

/// A claim on one place in a room.
struct Seat {
  /// Never used again, even by a later room of the same name.
  uint64_t room = 0;
  std::string room_name;
  /// Of a private room.
  std::string invite;
  uint8_t worker = 0;
  bool spectator = false;
  std::string player_id;
  /// Tells this claim from the player's earlier and later ones.
  uint64_t ticket = 0;
};

/// What a list says of a room.
struct RoomListing {
  uint64_t id = 0;
  /// By RoomKey.
  std::string key;
  std::string name;
  uint8_t worker = 0;
  uint32_t players = 0;
  uint32_t spectators = 0;
  uint32_t seats = 0;
  bool is_private = false;
  bool locked = false;
  /// Of its own machine.
  std::string state;
  /// As its RoomMeter has them.
  double load = 0;
  bool slowed = false;
};

/// What a room is looked up by. It is empty with neither a name nor a code.
std::string RoomKey(const std::string& name, const std::string& invite);

/// Which rooms exist, on which worker, and who has a seat in them. A player has at most one. Safe
/// from any thread.
class Directory {
 public:
  static constexpr size_t kMostListed = 100;

  struct Limits {
    /// In each room.
    uint32_t players = 0;
    uint32_t spectators = 0;
    /// Of both together, in all rooms.
    uint32_t total = 0;
    uint32_t rooms = 0;
    /// What a new room is likely to take.
    uint64_t room_bytes = 0;
  };
  /// Why it takes no new rooms just now.
  enum class Shortage : uint8_t { kNone, kProcessor, kMemory };
  struct Grant {
    Seat seat;
    /// The seat that the player has given up for it, whose holder is to be told.
    std::optional<Seat> former;
  };
  struct Occupancy {
    uint32_t players = 0;
    size_t rooms = 0;
    /// Free seats in the rooms that strangers are put in.
    uint32_t vacancies = 0;
    Shortage shortage = Shortage::kNone;
  };

  /// Unnamed rooms are called `prefix` and a number.
  Directory(const Limits& limits, size_t workers, MemoryBudget& memory,
            std::string prefix = "room-")
      : prefix_(std::move(prefix)), memory_(memory), limits_(limits), headroom_(workers) {}

  /// The seat that the player has, unless another room is asked for; or else one in that room,
  /// which is made if need be. With no name, a seat in the oldest unnamed room that has one:
  /// strangers are never put in a room that somebody named, or that cannot keep up. A refusal for
  /// want of processor time or memory may not hold a moment later.
  std::expected<Grant, Refusal> Claim(const JoinRequest& request);
  /// Whether no later claim has replaced it.
  bool Holds(const Seat& seat) const;
  /// Does nothing if it has been replaced. A room goes with its last seat.
  void Release(const Seat& seat);
  bool Exists(uint64_t room) const;
  /// Whether it asks for the seat that its player has.
  bool HasSeatFor(const JoinRequest& request) const;
  /// Whether the seat or room that it asks for is here already.
  bool Knows(const JoinRequest& request) const;

  /// A locked room takes no new players.
  void Describe(uint64_t room, bool locked, std::string state);
  /// Has a room go on with its players, but be found by nobody else.
  void Disown(const std::string& key);
  /// Removes a room with all its seats, even those whose holders are still on their way.
  void Close(uint64_t room);
  /// Nobody loses a seat by it.
  void Resize(uint32_t players, uint32_t spectators, uint64_t room_bytes);
  /// Takes what a worker has measured of itself and its rooms.
  void Report(uint8_t worker, const WorkerLoad& load, std::span<const RoomLoad> rooms);
  /// From now on, gives players only the seats that they have.
  void Drain();

  Occupancy occupancy() const;
  /// By worker.
  std::vector<double> loads() const;
  /// The oldest first. Without `all`, those that anyone may know of, up to kMostListed.
  std::vector<RoomListing> List(bool all) const;
  std::optional<RoomListing> Find(uint64_t room) const;

 private:
  struct Entry {
    RoomListing listing;
    std::string invite;
    bool open_to_all = false;
    /// What it adds to `vacancies_`.
    uint32_t vacancies = 0;
    /// Until it has been measured.
    MemoryBudget::Claim promised;
  };
  struct Holder {
    Seat seat;
    uint64_t session = 0;
    uint32_t attempt = 0;
  };

  /// Null if there is no such room yet.
  Entry* Choose(const JoinRequest& request);
  bool Returns(const JoinRequest& request, const Holder& holder) const;
  Verdict Check(const JoinRequest& request, const Entry* entry, bool has_seat) const;
  /// The room, or else a new one, if there is the time and memory for another player in it.
  std::expected<Entry*, Refusal> Afford(const JoinRequest& request, Entry* entry);
  Entry& Open(const JoinRequest& request, uint8_t worker);
  void EndPromise(Entry& entry);
  void Vacate(const Seat& seat);
  void Recount(Entry& entry);

  const std::string prefix_;
  MemoryBudget& memory_;
  mutable std::mutex mutex_;
  Limits limits_;
  bool draining_ = false;
  uint32_t vacancies_ = 0;
  uint64_t last_room_ = 0;
  uint64_t last_unnamed_ = 0;
  uint64_t last_ticket_ = 0;
  Headroom headroom_;
  std::map<uint64_t, Entry> rooms_;
  /// By RoomKey.
  std::map<std::string, uint64_t> keys_;
  std::set<uint64_t> with_space_;
  /// By player id.
  std::map<std::string, Holder> holders_;
};

}  // namespace statecraft
