#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace statecraft {

/// A claim on one place in a room.
struct Seat {
  /// Never used again, even by a later room of the same name.
  uint64_t room = 0;
  std::string room_name;
  uint8_t worker = 0;
  bool spectator = false;
};

/// Which rooms exist, on which worker, and how full they are. Safe from any thread.
class Directory {
 public:
  struct Full {
    std::string why;
  };

  struct Limits {
    /// In each room.
    uint32_t players = 0;
    uint32_t spectators = 0;
    /// Of both together, in all rooms.
    uint32_t total = 0;
  };

  Directory(const Limits& limits, size_t workers) : limits_(limits), loads_(workers) {}

  /// A seat in the named room, which is made if need be. With no name, a seat in the oldest unnamed
  /// room that has one: strangers are never put in a room that somebody named.
  std::variant<Seat, Full> Claim(const std::string& room_name, bool spectator);

  /// True if that was the room's last seat, so that the room is gone.
  bool Release(const Seat& seat);

  uint32_t players() const;
  size_t rooms() const;

 private:
  struct Entry {
    Seat seat;
    uint32_t players = 0;
    uint32_t spectators = 0;
    bool open_to_all = false;
  };

  Entry& Open(std::string name, bool open_to_all);

  Entry& Choose(const std::string& room_name, bool spectator);

  const Limits limits_;
  mutable std::mutex mutex_;
  uint32_t players_ = 0;
  uint64_t last_room_ = 0;
  uint64_t last_unnamed_ = 0;
  /// Seats taken, by worker.
  std::vector<uint32_t> loads_;
  std::map<uint64_t, Entry> rooms_;
  /// By folded name.
  std::map<std::string, uint64_t> names_;
  std::set<uint64_t> with_space_;
};

}  // namespace statecraft
