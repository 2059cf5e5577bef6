#include "server/capacity/headroom.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace statecraft {

double Headroom::Worker::Unmeasured() const {
  return 2 * (unmeasured_rooms * room_cost + std::max(seats - measured_players, 0) * player_cost);
}

void Headroom::Report(uint8_t worker, const WorkerLoad& load) {
  // The kernel's part of sending is done in batches, so a few players seem to cost nothing.
  constexpr double kLeastPlayerCost = 150e-6;
  Worker& it = workers_[worker];
  // Its last room may still be in a step, and it will not report again once that has gone.
  const WorkerLoad present = it.seats > 0 ? load : WorkerLoad();
  it.demand = present.demand;
  it.committed = present.committed;
  it.measured_players = static_cast<int>(present.players);
  it.room_cost = load.room_cost.value_or(it.room_cost);
  it.player_cost = std::max(load.player_cost.value_or(it.player_cost), kLeastPlayerCost);
}

void Headroom::AddSeats(uint8_t worker, int change) {
  Worker& it = workers_[worker];
  it.seats += change;
  assert(it.seats >= 0);
  if (it.seats == 0) Report(worker, {});
}

bool Headroom::HasSeat(uint8_t worker) const {
  const Worker& it = workers_[worker];
  return it.committed + it.Unmeasured() + it.player_cost <= kPlayerLine;
}

std::optional<uint8_t> Headroom::WorkerForRoom() const {
  const auto rank = [](const Worker& it) {
    return std::pair(it.demand + it.Unmeasured(), it.seats);
  };
  const auto fits = [](const Worker& it, double unmeasured) {
    return it.seats == 0 || it.committed + unmeasured + it.room_cost + it.player_cost <= kRoomLine;
  };
  std::optional<uint8_t> best;
  for (size_t index = 0; index < workers_.size(); ++index) {
    if (fits(workers_[index], 0) && (!best || rank(workers_[index]) < rank(workers_[*best])))
      best = index;
  }
  // It is better to wait for that one's newcomers to be measured than to go to a busier one.
  return best && fits(workers_[*best], workers_[*best].Unmeasured()) ? best : std::nullopt;
}

bool Headroom::exhausted() const {
  // So that the answer holds still while the load wavers at the line.
  constexpr double kMargin = 0.05;
  return std::ranges::all_of(workers_, [](const Worker& it) {
    return it.seats > 0 && it.committed + it.room_cost > kRoomLine - kMargin;
  });
}

std::vector<double> Headroom::loads() const {
  std::vector<double> loads(workers_.size());
  std::ranges::transform(workers_, loads.begin(), &Worker::committed);
  return loads;
}

}  // namespace statecraft
