#include "server/host/directory.h"

#include <fmt/core.h>

#include <algorithm>

#include "shared/base/text.h"

namespace statecraft {

std::variant<Seat, Directory::Full> Directory::Claim(const std::string& room_name, bool spectator) {
  const std::scoped_lock lock(mutex_);
  if (players_ >= limits_.total)
    return Full{fmt::format("the server is full ({0} of {0} players)", limits_.total)};
  const uint32_t most = spectator ? limits_.spectators : limits_.players;
  if (most == 0) return Full{"this game takes no spectators"};
  Entry& entry = Choose(room_name, spectator);
  uint32_t& taken = spectator ? entry.spectators : entry.players;
  if (taken == most) {
    return Full{fmt::format("the room '{0}' is full ({1} of {1} {2})", entry.seat.room_name, most,
                            spectator ? "spectators" : "players")};
  }
  ++taken;
  ++players_;
  ++loads_[entry.seat.worker];
  if (entry.players == limits_.players) with_space_.erase(entry.seat.room);
  Seat seat = entry.seat;
  seat.spectator = spectator;
  return seat;
}

Directory::Entry& Directory::Choose(const std::string& room_name, bool spectator) {
  if (!room_name.empty()) {
    const auto found = names_.find(Fold(room_name));
    return found != names_.end() ? rooms_.at(found->second) : Open(room_name, false);
  }
  if (spectator) {
    for (auto& [serial, entry] : rooms_) {
      if (entry.open_to_all && entry.spectators < limits_.spectators) return entry;
    }
  } else if (!with_space_.empty()) {
    return rooms_.at(*with_space_.begin());
  }
  std::string name;
  while (name.empty() || names_.contains(name)) name = fmt::format("room-{}", ++last_unnamed_);
  return Open(name, true);
}

Directory::Entry& Directory::Open(std::string name, bool open_to_all) {
  const uint64_t room = ++last_room_;
  const auto worker = static_cast<uint8_t>(std::ranges::min_element(loads_) - loads_.begin());
  names_[Fold(name)] = room;
  if (open_to_all) with_space_.insert(room);
  return rooms_[room] = {{room, std::move(name), worker}, 0, 0, open_to_all};
}

bool Directory::Release(const Seat& seat) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = rooms_.at(seat.room);
  --players_;
  --loads_[seat.worker];
  --(seat.spectator ? entry.spectators : entry.players);
  if (entry.players + entry.spectators > 0) {
    if (entry.open_to_all && entry.players < limits_.players) with_space_.insert(seat.room);
    return false;
  }
  with_space_.erase(seat.room);
  names_.erase(Fold(seat.room_name));
  rooms_.erase(seat.room);
  return true;
}

uint32_t Directory::players() const {
  const std::scoped_lock lock(mutex_);
  return players_;
}

size_t Directory::rooms() const {
  const std::scoped_lock lock(mutex_);
  return rooms_.size();
}

}  // namespace statecraft
