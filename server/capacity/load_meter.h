#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shared/base/clock.h"

namespace statecraft {

/// What one room costs. A load is a share of one core's time.
class RoomMeter {
 public:
  /// Of the turn in progress.
  void AddStepping(Duration spent) { stepping_ += spent; }
  void AddSending(Duration spent) { sending_ += spent; }
  /// `players` is how many were sent snapshots.
  void EndTurn(uint32_t players);
  void LoseTurn() { lost_ = true; }

  /// Call a few times a second, to bring the rest up to date.
  void Review();

  /// What it would take to keep up, whether or not it gets that.
  double load() const { return step_load_ + send_load_; }
  double send_load() const { return send_load_; }
  /// Whether it has run for long enough that those can be trusted.
  bool measured() const { return measured_; }
  /// How many players they include.
  uint32_t players() const { return players_; }
  /// Whether it keeps losing turns.
  bool slowed() const { return lossy_reviews_ >= kLossyReviews; }

 private:
  static constexpr uint32_t kLossyReviews = 3;

  Duration stepping_{};
  Duration sending_{};
  uint32_t turns_ = 0;
  uint32_t fewest_players_ = 0;
  bool begun_ = false;
  bool lost_ = false;
  bool measured_ = false;
  uint32_t players_ = 0;
  uint32_t lossy_reviews_ = 0;
  uint32_t clean_reviews_ = 0;
  double step_load_ = 0;
  double send_load_ = 0;
};

struct RoomLoad {
  uint64_t room = 0;
  const RoomMeter* meter = nullptr;
};

/// What a worker says of itself.
struct WorkerLoad {
  /// All that its rooms and their packets want.
  double demand = 0;
  /// The part of that which newcomers must leave alone. A room far heavier than its players account
  /// for has only so much of a claim, and beyond that it gives way.
  double committed = 0;
  /// How many players those include.
  uint32_t players = 0;
  /// What another room and another player are likely to add, if there is anything to go by.
  std::optional<double> room_cost;
  std::optional<double> player_cost;
};

/// Works out a worker's load from where its time has gone.
class LoadMeter {
 public:
  /// The claim of a heavy room with few players.
  static constexpr double kRoomsClaim = 0.25;

  /// By the wall: from waking to having nothing more to do, and the part of that spent on rooms.
  void AddBusy(Duration spent) { busy_ += spent; }
  void AddInRooms(Duration spent) { in_rooms_ += spent; }

  /// Begins afresh, after a time with no rooms. `cpu` is the thread's clock.
  void Restart(Time now, Duration cpu);
  /// The rooms have just been reviewed.
  WorkerLoad Review(std::span<const RoomLoad> rooms, Time now, Duration cpu);

 private:
  Time since_;
  Duration cpu_before_{};
  Duration busy_{};
  Duration in_rooms_{};
  double committed_ = 0;
  /// Reused, so that play allocates nothing.
  std::vector<double> room_costs_;
  std::vector<double> player_costs_;
};

}  // namespace statecraft
