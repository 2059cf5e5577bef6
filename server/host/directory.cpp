#include "server/host/directory.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/access/invite.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

std::string RoomKey(const std::string& name, const std::string& invite) {
  // No name has a control character.
  return invite.empty() ? Fold(name) : "\n" + invite;
}

std::expected<Directory::Grant, Refusal> Directory::Claim(const JoinRequest& request) {
  const std::scoped_lock lock(mutex_);
  const auto found = holders_.find(request.player_id);
  Holder* holder = found != holders_.end() ? &found->second : nullptr;
  const bool same_session = holder != nullptr && holder->session == request.session;
  if (holder != nullptr && (same_session ? request.attempt < holder->attempt : request.attempt > 0))
    return std::unexpected(Replaced());
  const bool returns = holder != nullptr && Returns(request, *holder);
  if (request.expired && !(returns && same_session))
    return Deny(Denial::kToken, "the token has expired");
  if (returns) {
    *holder = {holder->seat, request.session, request.attempt};
    holder->seat.ticket = ++last_ticket_;
    return Grant{holder->seat};
  }

  Entry* chosen = Choose(request);
  if (Verdict verdict = Check(request, chosen, holder != nullptr); !verdict)
    return std::unexpected(verdict.error());
  const std::expected<Entry*, Refusal> afforded = Afford(request, chosen);
  if (!afforded) return std::unexpected(afforded.error());
  Entry& entry = **afforded;
  RoomListing& room = entry.listing;
  ++(request.spectator ? room.spectators : room.players);
  headroom_.AddSeats(room.worker, 1);
  Recount(entry);
  Grant grant{{room.id, room.name, entry.invite, room.worker, request.spectator, request.player_id,
               ++last_ticket_}};
  if (holder != nullptr) Vacate(grant.former.emplace(holder->seat));
  holders_[request.player_id] = {grant.seat, request.session, request.attempt};
  return grant;
}

bool Directory::Returns(const JoinRequest& request, const Holder& holder) const {
  const Seat& seat = holder.seat;
  if (request.spectator != seat.spectator) return false;
  if (request.session == holder.session) return true;
  const std::string key = RoomKey(request.room, request.invite);
  return !request.make_private && (key.empty() || key == rooms_.at(seat.room).listing.key);
}

Directory::Entry* Directory::Choose(const JoinRequest& request) {
  if (request.make_private) return nullptr;
  if (const std::string key = RoomKey(request.room, request.invite); !key.empty()) {
    const auto found = keys_.find(key);
    return found != keys_.end() ? &rooms_.at(found->second) : nullptr;
  }
  if (!request.spectator) {
    const auto found = std::ranges::find_if(
        with_space_, [&](uint64_t id) { return headroom_.HasSeat(rooms_.at(id).listing.worker); });
    return found != with_space_.end() ? &rooms_.at(*found) : nullptr;
  }
  for (auto& [id, entry] : rooms_) {
    if (entry.open_to_all && entry.listing.spectators < limits_.spectators) return &entry;
  }
  return nullptr;
}

Verdict Directory::Check(const JoinRequest& request, const Entry* entry, bool has_seat) const {
  const uint32_t most = request.spectator ? limits_.spectators : limits_.players;
  if (draining_) return Deny(Denial::kDraining, "the server is stopping");
  if (!has_seat && holders_.size() >= limits_.total)
    return Deny(Denial::kFull, Format("the server is full ({0} of {0} players)", limits_.total));
  if (most == 0) return Deny(Denial::kFull, "this game takes no spectators");
  if (entry == nullptr) {
    // A party whose server has gone makes its room again.
    if (!request.invite.empty() && request.attempt == 0)
      return Deny(Denial::kInvite, "no room has this invite code");
    if (rooms_.size() < limits_.rooms) return {};
    return Deny(Denial::kTooManyRooms,
                Format("the server has its limit of {} rooms", limits_.rooms));
  }
  const RoomListing& room = entry->listing;
  if (room.locked && !request.spectator)
    return Deny(Denial::kLocked, Format("the room '{}' is locked", room.name));
  if ((request.spectator ? room.spectators : room.players) < most) return {};
  return Deny(Denial::kFull, Format("the room '{0}' is full ({1} of {1} {2})", room.name, most,
                                    request.spectator ? "spectators" : "players"));
}

std::expected<Directory::Entry*, Refusal> Directory::Afford(const JoinRequest& request,
                                                            Entry* entry) {
  const std::optional<uint8_t> worker =
      entry != nullptr ? entry->listing.worker : headroom_.WorkerForRoom();
  if (!worker || (entry != nullptr && !headroom_.HasSeat(*worker)))
    return Deny(Denial::kOverloaded,
                "the server is full: it has no processor time for more players");
  MemoryBudget::Claim memory =
      entry != nullptr ? memory_.ForGrowth(0) : memory_.ForNewRoom(limits_.room_bytes);
  if (!memory) return std::unexpected(NoMemory());
  if (entry != nullptr) return entry;
  Entry& opened = Open(request, *worker);
  opened.promised = std::move(memory);
  headroom_.AddUnmeasuredRooms(*worker, 1);
  return &opened;
}

void Directory::EndPromise(Entry& entry) {
  if (std::exchange(entry.promised, nullptr))
    headroom_.AddUnmeasuredRooms(entry.listing.worker, -1);
}

void Directory::Report(uint8_t worker, const WorkerLoad& load, std::span<const RoomLoad> rooms) {
  const std::scoped_lock lock(mutex_);
  headroom_.Report(worker, load);
  for (const auto& [id, meter] : rooms) {
    const auto found = rooms_.find(id);
    if (found == rooms_.end()) continue;
    Entry& entry = found->second;
    if (meter->measured()) EndPromise(entry);
    entry.listing.load = meter->load();
    if (std::exchange(entry.listing.slowed, meter->slowed()) != meter->slowed()) Recount(entry);
  }
}

std::vector<double> Directory::loads() const {
  const std::scoped_lock lock(mutex_);
  return headroom_.loads();
}

Directory::Entry& Directory::Open(const JoinRequest& request, uint8_t worker) {
  const uint64_t id = ++last_room_;
  const std::string invite = request.make_private ? NewInvite() : request.invite;
  std::string name = invite.empty() ? request.room : Format("private-{}", id);
  const bool open_to_all = name.empty();
  while (open_to_all && (name.empty() || keys_.contains(name)))
    name = prefix_ + std::to_string(++last_unnamed_);
  const std::string key = RoomKey(name, invite);
  keys_[key] = id;
  return rooms_[id] = {
             {.id = id, .key = key, .name = name, .worker = worker, .is_private = !invite.empty()},
             invite,
             open_to_all};
}

void Directory::Recount(Entry& entry) {
  RoomListing& room = entry.listing;
  room.seats = limits_.players;
  vacancies_ -= entry.vacancies;
  entry.vacancies = entry.open_to_all && !room.locked && !room.slowed
                        ? room.seats - std::min(room.players, room.seats)
                        : 0;
  vacancies_ += entry.vacancies;
  if (entry.vacancies > 0) {
    with_space_.insert(room.id);
  } else {
    with_space_.erase(room.id);
  }
}

bool Directory::Holds(const Seat& seat) const {
  const std::scoped_lock lock(mutex_);
  const auto found = holders_.find(seat.player_id);
  return found != holders_.end() && found->second.seat.ticket == seat.ticket;
}

void Directory::Release(const Seat& seat) {
  const std::scoped_lock lock(mutex_);
  const auto found = holders_.find(seat.player_id);
  if (found == holders_.end() || found->second.seat.ticket != seat.ticket) return;
  holders_.erase(found);
  Vacate(seat);
}

void Directory::Vacate(const Seat& seat) {
  Entry& entry = rooms_.at(seat.room);
  RoomListing& room = entry.listing;
  assert((seat.spectator ? room.spectators : room.players) > 0);
  headroom_.AddSeats(seat.worker, -1);
  --(seat.spectator ? room.spectators : room.players);
  const bool empty = room.players + room.spectators == 0;
  entry.open_to_all = entry.open_to_all && !empty;
  Recount(entry);
  if (!empty) return;
  EndPromise(entry);
  keys_.erase(room.key);
  rooms_.erase(seat.room);
}

bool Directory::Exists(uint64_t room) const {
  const std::scoped_lock lock(mutex_);
  return rooms_.contains(room);
}

bool Directory::HasSeatFor(const JoinRequest& request) const {
  const std::scoped_lock lock(mutex_);
  const auto holder = holders_.find(request.player_id);
  return holder != holders_.end() && Returns(request, holder->second);
}

bool Directory::Knows(const JoinRequest& request) const {
  if (HasSeatFor(request)) return true;
  const std::scoped_lock lock(mutex_);
  return keys_.contains(RoomKey(request.room, request.invite));
}

void Directory::Describe(uint64_t room, bool locked, std::string state) {
  const std::scoped_lock lock(mutex_);
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return;
  found->second.listing.locked = locked;
  found->second.listing.state = std::move(state);
  Recount(found->second);
}

void Directory::Disown(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = keys_.extract(key);
  if (!found) return;
  Entry& entry = rooms_.at(found.mapped());
  entry.listing.key.clear();
  entry.listing.is_private = true;
  entry.open_to_all = false;
  Recount(entry);
}

void Directory::Close(uint64_t room) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(holders_, [&](const auto& holder) {
    if (holder.second.seat.room == room) Vacate(holder.second.seat);
    return holder.second.seat.room == room;
  });
}

void Directory::Resize(uint32_t players, uint32_t spectators, uint64_t room_bytes) {
  const std::scoped_lock lock(mutex_);
  limits_.room_bytes = room_bytes;
  limits_.players = players;
  limits_.spectators = spectators;
  for (auto& [id, entry] : rooms_) Recount(entry);
}

void Directory::Drain() {
  const std::scoped_lock lock(mutex_);
  draining_ = true;
}

Directory::Occupancy Directory::occupancy() const {
  const std::scoped_lock lock(mutex_);
  const Shortage shortage = memory_.Lacks(limits_.room_bytes) ? Shortage::kMemory
                            : headroom_.exhausted()           ? Shortage::kProcessor
                                                              : Shortage::kNone;
  return {static_cast<uint32_t>(holders_.size()), rooms_.size(), vacancies_, shortage};
}

std::vector<RoomListing> Directory::List(bool all) const {
  const std::scoped_lock lock(mutex_);
  std::vector<RoomListing> listings;
  for (const auto& [id, entry] : rooms_) {
    if (all || !entry.listing.is_private) listings.push_back(entry.listing);
    if (!all && listings.size() == kMostListed) break;
  }
  return listings;
}

std::optional<RoomListing> Directory::Find(uint64_t room) const {
  const std::scoped_lock lock(mutex_);
  const auto found = rooms_.find(room);
  return found != rooms_.end() ? std::optional(found->second.listing) : std::nullopt;
}

}  // namespace statecraft
