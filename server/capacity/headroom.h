#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/capacity/load_meter.h"

namespace statecraft {

/// Which workers can take more, going by what they have measured. A room or a player that has not
/// been measured yet is taken to cost twice the usual, so that a rush is let in by stages.
class Headroom {
 public:
  /// The loads up to which a worker is given rooms, and players for the rooms that it has.
  static constexpr double kRoomLine = 0.7;
  static constexpr double kPlayerLine = 0.8;

  explicit Headroom(size_t workers) : workers_(workers) {}

  void Report(uint8_t worker, const WorkerLoad& load);
  void AddUnmeasuredRooms(uint8_t worker, int change) {
    workers_[worker].unmeasured_rooms += change;
  }
  void AddSeats(uint8_t worker, int change);

  bool HasSeat(uint8_t worker) const;
  /// The one with the least to do, of those that can take a room.
  std::optional<uint8_t> WorkerForRoom() const;
  /// Whether every worker is at its line, or all but, by what has been measured.
  bool exhausted() const;
  /// By worker.
  std::vector<double> loads() const;

 private:
  struct Worker {
    double Unmeasured() const;

    double demand = 0;
    double committed = 0;
    int measured_players = 0;
    /// Until there is something to go by.
    double room_cost = 0.1;
    double player_cost = 300e-6;
    int seats = 0;
    int unmeasured_rooms = 0;
  };

  std::vector<Worker> workers_;
};

}  // namespace statecraft
