#include "server/capacity/load_meter.h"

#include <algorithm>
#include <utility>

#include "shared/motion/steps.h"

namespace statecraft {

namespace {

constexpr double kTurnsPerSecond = static_cast<double>(kStepsPerSecond) / kStepsPerSnapshot;
constexpr uint32_t kTurnsToMeasure = 5;
constexpr uint32_t kCleanReviews = 8;
// What each player adds to the claim of a heavy room, so that a crowd's counts in full.
constexpr double kPlayersClaim = 0.005;
// The claim of a heavy room that is losing time in any case.
constexpr double kSlowedClaim = 0.15;
// Reading a player's packets costs about what sending them does. Beyond twice that and this much,
// the time has gone on handshakes, downloads or a flood, all of which give way to play.
constexpr double kLeastOverhead = 0.05;
// How much of a peak is left after each review.
constexpr double kMemory = 0.8;

// The lower one, so that a single heavy room says nothing of the next.
std::optional<double> MedianOf(std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

void RoomMeter::EndTurn(uint32_t players) {
  // The first makes all of the map's entities.
  if (!std::exchange(begun_, true)) {
    stepping_ = sending_ = {};
    lost_ = false;
    return;
  }
  fewest_players_ = turns_++ == 0 ? players : std::min(fewest_players_, players);
}

void RoomMeter::Review() {
  if (!begun_) return;
  if (std::exchange(lost_, false)) {
    ++lossy_reviews_;
    clean_reviews_ = 0;
  } else if (++clean_reviews_ >= kCleanReviews) {
    lossy_reviews_ = 0;
  }
  if (turns_ < (slowed() ? 1 : kTurnsToMeasure)) return;
  const double turns = std::exchange(turns_, 0);
  step_load_ = ToSeconds(std::exchange(stepping_, {})) / turns * kTurnsPerSecond;
  send_load_ = ToSeconds(std::exchange(sending_, {})) / turns * kTurnsPerSecond;
  players_ = fewest_players_;
  measured_ = true;
}

void LoadMeter::Restart(Time now, Duration cpu) {
  *this = {};
  since_ = now;
  cpu_before_ = cpu;
}

WorkerLoad LoadMeter::Review(std::span<const RoomLoad> rooms, Time now, Duration cpu) {
  const double elapsed = ToSeconds(now - std::exchange(since_, now));
  const double used = ToSeconds(cpu - std::exchange(cpu_before_, cpu)) / elapsed;
  const double busy = ToSeconds(std::exchange(busy_, {})) / elapsed;
  const double in_rooms = ToSeconds(std::exchange(in_rooms_, {})) / elapsed;

  WorkerLoad load;
  double sending = 0;
  double greatest_excess = 0;
  room_costs_.clear();
  player_costs_.clear();
  for (const auto& [id, room] : rooms) {
    if (!room->measured()) continue;
    const double excess =
        std::max(room->load() - std::max(kRoomsClaim, room->players() * kPlayersClaim), 0.0);
    load.demand += room->load();
    // One that needs more than a core is about to lose time, if it has not yet.
    const bool slowed = room->slowed() || room->load() > 1;
    load.committed += slowed && excess > 0 ? std::max(kSlowedClaim, room->players() * kPlayersClaim)
                                           : room->load();
    if (!slowed) greatest_excess = std::max(greatest_excess, excess);
    load.players += room->players();
    if (excess > 0) continue;
    room_costs_.push_back(std::min(room->load() - room->send_load(), kRoomsClaim));
    if (room->players() == 0) continue;
    sending += room->send_load();
    player_costs_.push_back(2 * room->send_load() / room->players());
  }
  const double overhead = std::clamp(used - in_rooms, 0.0, kLeastOverhead + 2 * sending);
  load.demand += overhead;
  load.committed += overhead - greatest_excess;
  // What other programs or a quota have taken, in proportion.
  if (busy > used && used > 0)
    load.committed += (busy - used) * std::min(load.committed / used, 1.0);
  load.committed = committed_ =
      std::max(load.committed, committed_ * kMemory + load.committed * (1 - kMemory));
  load.room_cost = MedianOf(room_costs_);
  load.player_cost = MedianOf(player_costs_);
  return load;
}

}  // namespace statecraft
