// How a shard gives connections their seats, and takes them back.

#include <malloc.h>

#include <algorithm>
#include <new>
#include <utility>

#include "proto/connection.pb.h"
#include "server/host/shard.h"
#include "shared/platform/host_names.h"

namespace statecraft {

template <typename Answer>
std::function<void(Answer)> Shard::WhenAnswered(
    const ClientConnection& connection,
    std::function<void(Shard&, ClientConnection&, const Answer&, Time)> then) {
  return [&mailbox = mailboxes_[worker_], id = connection.id, hash = connection.handshake_hash,
          then = std::move(then)](Answer answer) {
    mailbox.Post([id, hash, then, answer = std::move(answer)](Shard& shard, Time now) {
      if (ClientConnection* waiting = shard.connections_.FindAsking(id, hash))
        then(shard, *waiting, answer, now);
    });
  };
}

void Shard::OnJoinRequest(ClientConnection& connection, const JoinRequest& request, Time now) {
  Fleet* fleet = server_.fleet;
  if (request.lists_rooms) {
    if (fleet == nullptr) return SendList(connection, server_.directory.List(false), now);
    using Rooms = std::optional<std::vector<RoomListing>>;
    return fleet->List(WhenAnswered<Rooms>(
        connection, [](Shard& shard, ClientConnection& asker, const Rooms& rooms, Time then) {
          shard.SendList(asker, rooms ? *rooms : shard.server_.directory.List(false), then);
        }));
  }
  if (fleet == nullptr || server_.directory.Knows(request)) return Claim(connection, request, now);
  fleet->Place(request, WhenAnswered<Fleet::Placement>(
                            connection, [request](Shard& shard, ClientConnection& asker,
                                                  const Fleet::Placement& place, Time then) {
                              if (const auto* refusal = std::get_if<Refusal>(&place))
                                return shard.connections_.Refuse(asker, *refusal, then);
                              const auto* elsewhere = std::get_if<ServerContact>(&place);
                              if (elsewhere == nullptr) return shard.Claim(asker, request, then);
                              ++shard.connections_.counters().redirections;
                              shard.connections_.Close(
                                  asker, GoodbyeReason::kRedirected,
                                  "the fleet's servers keep sending this client on", then,
                                  elsewhere);
                            }));
}

void Shard::SendList(ClientConnection& connection, const std::vector<RoomListing>& rooms,
                     Time now) {
  wire::ServerMessage message;
  wire::RoomList& list = *message.mutable_rooms();
  for (const RoomListing& room : rooms) {
    wire::RoomList::Room& it = *list.add_rooms();
    it.set_name(room.name);
    it.set_players(room.players);
    it.set_seats(room.seats);
    it.set_locked(room.locked);
    it.set_state(room.state);
  }
  connection.link.SendReliably(message);
  connections_.Flush(connection, now);
}

void Shard::Claim(ClientConnection& connection, const JoinRequest& request, Time now) {
  // It is a guess even if it makes the room anew.
  if (!request.invite.empty() && !server_.directory.Knows(request))
    server_.listener_state.admission.addresses().NoteFailure(connection.address(), now);
  // Long enough for several rounds of newcomers to be measured.
  constexpr std::chrono::seconds kPatience{4};
  const Time until = now < hopeless_until_ ? now : now + kPatience;
  if (!TryClaim(connection, request, until, now))
    hopefuls_.push_back({connection.id, connection.handshake_hash, request, until});
}

void Shard::RetryClaims(Time now) {
  std::erase_if(hopefuls_, [&](const Hopeful& it) {
    ClientConnection* connection = connections_.FindAsking(it.id, it.handshake_hash);
    return connection == nullptr || TryClaim(*connection, it.request, it.until, now);
  });
}

bool Shard::TryClaim(ClientConnection& connection, const JoinRequest& request, Time until,
                     Time now) {
  const std::expected<Directory::Grant, Refusal> grant = server_.directory.Claim(request);
  if (grant) {
    hopeless_until_ = {};
    HandOver(connection, *grant, request, now);
    return true;
  }
  const bool may_pass =
      grant.error().why == Denial::kOverloaded || grant.error().why == Denial::kNoMemory;
  if (may_pass && now < until) {
    connections_.KeepWaiting(connection, now);
    return false;
  }
  if (may_pass && server_.directory.occupancy().shortage != Directory::Shortage::kNone)
    hopeless_until_ = now + std::chrono::seconds(10);
  connections_.Refuse(connection, grant.error(), now);
  return true;
}

void Shard::HandOver(ClientConnection& connection, const Directory::Grant& grant,
                     const JoinRequest& request, Time now) {
  const auto& [seat, former] = grant;
  if (former) {
    mailboxes_[former->worker].Post(
        [evicted = *former](Shard& shard, Time then) { shard.Evict(evicted, then); });
  }
  if (seat.worker == worker_) return TakeSeat(connection, seat, request, now);
  mailboxes_[seat.worker].Post([moved = connections_.MoveOut(connection, seat.worker), seat,
                                request](Shard& shard, Time then) mutable {
    shard.TakeSeat(shard.connections_.Adopt(std::move(moved)), seat, request, then);
  });
}

void Shard::TakeSeat(ClientConnection& connection, const Seat& seat, const JoinRequest& request,
                     Time now) {
  // A ban may have come while it waited, and SetBans finds only those who have seats.
  const Verdict verdict =
      server_.directory.Holds(seat)
          ? server_.listener_state.admission.bans()->Check(connection.address(), seat.player_id)
          : std::unexpected(Replaced());
  HostedRoom* opened = verdict ? OpenRoom(seat, now) : nullptr;
  if (opened == nullptr) {
    connections_.Refuse(connection, verdict ? NoMemory() : verdict.error(), now);
    server_.directory.Release(seat);
    return Evict(seat, now);
  }
  HostedRoom& room = *opened;
  Member* member = room.Find(seat.player_id);
  const bool resumed = member != nullptr && member->seat.spectator == seat.spectator;
  if (member != nullptr) {
    // A departure with nothing attached removes nobody.
    if (resumed) AttachmentOf(member->connection().id) = {};
    connections_.Close(member->connection(), GoodbyeReason::kKicked, Replaced().words, now);
  }

  connections_.Open(connection);
  SendJoined(connection, seat, resumed);
  SnapshotStream stream(connection, connections_.counters(),
                        server_.settings.client_bytes_per_second);
  using enum HostSettings::Audience;
  if (const HostSettings::Audience who = server_.settings.debug_overlay;
      who == kAnyone || (who == kTrusted &&
                         server_.listener_state.admission.addresses().Trusts(connection.address())))
    stream.AllowShapes();
  if (resumed) {
    room.Resume(*member, std::move(stream), seat, request, now);
  } else {
    member = &room.Add(std::move(stream), seat, request, now);
  }
  attachments_.resize(
      std::max<size_t>(attachments_.size(), ConnectionIds::IndexOf(connection.id) + 1));
  AttachmentOf(connection.id) = {&room, member};
  connections_.Flush(connection, now);

  ++(resumed ? connections_.counters().resumes : connections_.counters().joins);
  connections_.log().Write(now, LogLevel::kInfo,
                           resumed ? "'{name}' is back in the room '{room}' ({player} at {address})"
                                   : "'{name}' joined the room '{room}' ({player} at {address})",
                           {{"name", member->name},
                            {"room", seat.room_name},
                            {"player", seat.player_id},
                            {"address", ToString(connection.address())}});
}

HostedRoom* Shard::OpenRoom(const Seat& seat, Time now) {
  if (HostedRoom* room = FindRoom(seat.room)) return room;
  if (rooms_.empty()) {
    meter_.Restart(now, stopwatch_.cpu());
    next_review_ = std::max(next_review_, now + kStepDuration);
  }
  try {
    HostedRoom& room =
        rooms_.try_emplace(seat.room, server_, sender_, stopwatch_, seat).first->second.room;
    scheduler_.Add(seat.room,
                   TurnScheduler::WeightOf(room.game_version()->game->room_size, room.entities()),
                   now);
    if (server_.fleet != nullptr) server_.fleet->OnRoomOpened(seat.room);
    return &room;
  } catch (const std::bad_alloc&) {
    rooms_.erase(seat.room);
    return nullptr;
  }
}

void Shard::SendJoined(ClientConnection& connection, const Seat& seat, bool resumed) const {
  wire::ServerMessage message;
  wire::Joined& joined = *message.mutable_joined();
  joined.set_room(seat.room_name);
  joined.set_connection_id(connection.id);
  joined.set_grace_seconds(server_.settings.grace_seconds);
  joined.set_player_id(seat.player_id);
  joined.set_resumed(resumed);
  joined.set_invite(seat.invite);
  if (server_.fleet != nullptr) {
    for (const ServerContact& other : server_.fleet->Others()) other.Write(*joined.add_others());
  }
  connection.link.SendReliably(message);
}

void Shard::Evict(const Seat& seat, Time now) {
  const HostedRoom* room = FindRoom(seat.room);
  const Member* member = room != nullptr ? room->Find(seat.player_id) : nullptr;
  if (member != nullptr && member->seat.ticket <= seat.ticket)
    connections_.Refuse(member->connection(), Replaced(), now);
  Prune(seat.room);
}

void Shard::RemoveDeparted(Time now) {
  for (const ConnectionTable::Departure& departure : connections_.TakeDepartures()) {
    const auto [room, member] = std::exchange(AttachmentOf(departure.id), {});
    if (member == nullptr) continue;
    const Seat seat = member->seat;
    connections_.log().Write(
        now, LogLevel::kInfo, "'{name}' in the room '{room}' {what}",
        {{"name", member->name}, {"room", seat.room_name}, {"what", departure.how}});
    room->Remove(*member);
    server_.directory.Release(seat);
    Prune(seat.room);
  }
}

void Shard::Prune(uint64_t room) {
  const HostedRoom* hosted = FindRoom(room);
  if (hosted == nullptr || !hosted->members().empty() || hosted->aside() ||
      server_.directory.Exists(room))
    return;
  scheduler_.Remove(room);
  const bool large = hosted->entities() > HostedRoom::kManyEntities;
  auto remains = rooms_.extract(room);
  if (!large) return;
  server_.helpers().Run([remains = std::move(remains)] mutable {
    remains = {};
    malloc_trim(0);
  });
}

}  // namespace statecraft
