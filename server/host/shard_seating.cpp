// How a shard gives connections their seats, and takes them back.

#include <algorithm>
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
  const std::expected<Directory::Grant, Refusal> grant = server_.directory.Claim(request);
  if (!grant) return connections_.Refuse(connection, grant.error(), now);
  const auto& [seat, former] = *grant;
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
  if (!server_.directory.Holds(seat)) {
    connections_.Refuse(connection, Replaced(), now);
    return Prune(seat.room);
  }
  HostedRoom& room = OpenRoom(seat, now);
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

HostedRoom& Shard::OpenRoom(const Seat& seat, Time now) {
  const auto [entry, is_new] = rooms_.try_emplace(seat.room, server_, sender_, seat);
  if (is_new) {
    const Simulation& room = entry->second.room();
    scheduler_.Add(seat.room,
                   TurnScheduler::WeightOf(room.game().room_size, room.map().spawns.size()), now);
    if (server_.fleet != nullptr) server_.fleet->OnRoomOpened(seat.room);
  }
  return entry->second;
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
  const auto room = rooms_.find(seat.room);
  const Member* member = room != rooms_.end() ? room->second.Find(seat.player_id) : nullptr;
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
  const auto found = rooms_.find(room);
  if (found == rooms_.end() || !found->second.members().empty() || server_.directory.Exists(room))
    return;
  scheduler_.Remove(room);
  rooms_.erase(found);
}

}  // namespace statecraft
