#include "server/host/directory.h"

#include <fmt/core.h>

#include <algorithm>

#include "shared/base/text.h"

namespace statecraft {

std::variant<Seat, Directory::Full> Directory::Claim(const std::string& room_name) {
  const std::scoped_lock lock(mutex_);
  if (players_ >= most_players_)
    return Full{fmt::format("the server is full ({} of {} players)", players_, most_players_)};
  Entry* entry = nullptr;
  if (!room_name.empty()) {
    const auto found = names_.find(Fold(room_name));
    entry = found != names_.end() ? &rooms_.at(found->second) : &Open(room_name, false);
  } else if (!with_space_.empty()) {
    entry = &rooms_.at(*with_space_.begin());
  } else {
    std::string name;
    while (name.empty() || names_.contains(name)) name = fmt::format("room-{}", ++last_unnamed_);
    entry = &Open(name, true);
  }
  if (entry->taken == room_size_) {
    return Full{fmt::format("the room '{0}' is full ({1} of {1} players)", entry->seat.room_name,
                            room_size_)};
  }
  ++players_;
  ++loads_[entry->seat.worker];
  if (++entry->taken == room_size_) with_space_.erase(entry->seat.room);
  return entry->seat;
}

Directory::Entry& Directory::Open(std::string name, bool open_to_all) {
  const uint64_t room = ++last_room_;
  const auto worker = static_cast<uint8_t>(std::ranges::min_element(loads_) - loads_.begin());
  names_[Fold(name)] = room;
  if (open_to_all) with_space_.insert(room);
  return rooms_[room] = {{room, std::move(name), worker}, 0, open_to_all};
}

bool Directory::Release(const Seat& seat) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = rooms_.at(seat.room);
  --players_;
  --loads_[seat.worker];
  if (--entry.taken > 0) {
    if (entry.open_to_all) with_space_.insert(seat.room);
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
