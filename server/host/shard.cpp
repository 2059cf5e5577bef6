#include "server/host/shard.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "server/host/fleet.h"
#include "server/host/requests.h"

namespace statecraft {

Shard::Shard(ServerState& server, uint8_t worker, DatagramSink& sink,
             std::function<Time()> stopwatch)
    : server_(server),
      worker_(worker),
      sink_(sink),
      figures_(std::move(stopwatch)),
      connections_(server.listener_state, worker, sink, *this),
      sender_(sink, connections_.counters()) {}

Shard::~Shard() = default;

template <typename Answer>
std::function<void(Answer)> Shard::WhenAnswered(
    const Peer& peer, std::function<void(Shard&, Peer&, const Answer&, Time)> then) {
  return [&mailbox = server_.listener_state.mailboxes[worker_], id = peer.id,
          hash = peer.handshake_hash, then = std::move(then)](Answer answer) {
    mailbox.Post([id, hash, then, answer = std::move(answer)](Shard& shard, Time now) {
      if (Peer* waiting = shard.connections_.FindAsking(id, hash))
        then(shard, *waiting, answer, now);
    });
  };
}

void Shard::OnJoinRequest(Peer& peer, const JoinRequest& request, Time now) {
  Fleet* fleet = server_.fleet;
  if (request.lists_rooms) {
    if (fleet == nullptr) return SendList(peer, server_.directory.List(false), now);
    using Rooms = std::optional<std::vector<RoomListing>>;
    return fleet->List(
        WhenAnswered<Rooms>(peer, [](Shard& shard, Peer& asker, const Rooms& rooms, Time then) {
          shard.SendList(asker, rooms ? *rooms : shard.server_.directory.List(false), then);
        }));
  }
  if (fleet == nullptr || server_.directory.Knows(request)) return Claim(peer, request, now);
  fleet->Place(
      request,
      WhenAnswered<Fleet::Placement>(
          peer, [request](Shard& shard, Peer& asker, const Fleet::Placement& place, Time then) {
            if (const auto* refusal = std::get_if<Refusal>(&place))
              return shard.connections_.Refuse(asker, *refusal, then);
            const auto* elsewhere = std::get_if<ServerContact>(&place);
            if (elsewhere == nullptr) return shard.Claim(asker, request, then);
            ++shard.connections_.counters().redirections;
            shard.connections_.Close(asker, GoodbyeReason::kRedirected,
                                     "the fleet's servers keep sending this client on", then,
                                     elsewhere);
          }));
}

void Shard::SendList(Peer& peer, const std::vector<RoomListing>& rooms, Time now) {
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
  peer.connection.SendReliably(message);
  connections_.Flush(peer, now);
}

void Shard::Claim(Peer& peer, const JoinRequest& request, Time now) {
  // It is a guess even if it makes the room anew.
  if (!request.invite.empty() && !server_.directory.Knows(request))
    server_.listener_state.admission.addresses().NoteFailure(peer.connection.route().remote, now);
  std::variant<Directory::Grant, Refusal> claim = server_.directory.Claim(request);
  if (const auto* refusal = std::get_if<Refusal>(&claim))
    return connections_.Refuse(peer, *refusal, now);
  auto& [seat, former] = std::get<Directory::Grant>(claim);
  if (former) {
    server_.listener_state.mailboxes[former->worker].Post(
        [evicted = *former](Shard& shard, Time then) { shard.Evict(evicted, then); });
  }
  peer.name = request.name;
  peer.session = request.session;
  peer.wants_roster = request.wants_roster;
  peer.seat = std::move(seat);
  if (peer.seat.worker == worker_) return TakeSeat(peer, now);
  connections_.Move(peer, peer.seat.worker);
}

void Shard::TakeSeat(Peer& peer, Time now) {
  const Seat& seat = peer.seat;
  if (!server_.directory.Holds(seat)) {
    connections_.Refuse(peer, Replaced(), now);
    return Prune(seat.room);
  }
  const auto [entry, is_new] = rooms_.try_emplace(seat.room, server_, sender_, seat);
  HostedRoom& room = entry->second;
  if (is_new) {
    const Simulation& world = room.room();
    scheduler_.Add(&room,
                   TurnScheduler::WeightOf(world.game().room_size, world.map().spawns.size()), now);
    if (server_.fleet != nullptr) server_.fleet->OnRoomOpened(seat.room);
  }
  connections_.Seat(peer);
  peer.pacer = Pacer(server_.settings.client_bytes_per_second);
  Peer* before = room.Find(seat.player_id);
  const bool resumed = before != nullptr && before->seat.spectator == seat.spectator;

  wire::ServerMessage message;
  wire::Joined& joined = *message.mutable_joined();
  joined.set_room(seat.room_name);
  joined.set_connection_id(peer.id);
  joined.set_grace_seconds(server_.settings.grace_seconds);
  joined.set_player_id(seat.player_id);
  joined.set_resumed(resumed);
  joined.set_invite(seat.invite);
  if (server_.fleet != nullptr) {
    for (const ServerContact& other : server_.fleet->Others()) other.Write(*joined.add_others());
  }
  peer.connection.SendReliably(message);
  room.Add(peer, resumed ? before : nullptr, now);
  if (before != nullptr) connections_.Close(*before, GoodbyeReason::kKicked, Replaced().words, now);
  connections_.Flush(peer, now);

  ++(resumed ? connections_.counters().resumes : connections_.counters().joins);
  connections_.log().Write(now, LogLevel::kInfo,
                           resumed ? "'{name}' is back in the room '{room}' ({player} at {address})"
                                   : "'{name}' joined the room '{room}' ({player} at {address})",
                           {{"name", peer.name},
                            {"room", seat.room_name},
                            {"player", seat.player_id},
                            {"address", ToString(peer.connection.route().remote)}});
}

void Shard::Evict(const Seat& seat, Time now) {
  const auto room = rooms_.find(seat.room);
  Peer* peer = room != rooms_.end() ? room->second.Find(seat.player_id) : nullptr;
  if (peer != nullptr && peer->seat.ticket <= seat.ticket)
    connections_.Refuse(*peer, Replaced(), now);
  Prune(seat.room);
}

void Shard::OnInput(Peer& peer, const wire::Input& input, Time now) {
  if (!peer.room->TakeInput(peer, input, now)) connections_.counters().Count(Drop::kMalformed);
}

void Shard::OnMessage(Peer& peer, const wire::ClientMessage& message, Time now) {
  AddressBook& addresses = server_.listener_state.admission.addresses();
  if (const auto refusal = Answer(message, peer, addresses, connections_.counters(), now))
    connections_.Refuse(peer, *refusal, now);
}

void Shard::OnLeaving(Peer& peer, std::string_view why, Time now) {
  // One that has handed its seat on has no room.
  if (peer.room == nullptr) return;
  connections_.log().Write(now, LogLevel::kInfo, "'{name}' in the room '{room}' {what}",
                           {{"name", peer.name}, {"room", peer.seat.room_name}, {"what", why}});
  peer.room->Remove(peer);
  server_.directory.Release(peer.seat);
  Prune(peer.seat.room);
}

void Shard::Prune(uint64_t room) {
  const auto found = rooms_.find(room);
  if (found == rooms_.end() || !found->second.peers().empty() || server_.directory.Exists(room))
    return;
  scheduler_.Remove(&found->second);
  rooms_.erase(found);
}

void Shard::ReadMail(Time now) {
  for (Mailbox::Letter& letter : server_.listener_state.mailboxes[worker_].Take()) {
    if (auto* moved = std::get_if<Mailbox::Moved>(&letter)) {
      TakeSeat(connections_.Adopt(std::move(*moved)), now);
    } else if (auto* forwarded = std::get_if<Mailbox::Forwarded>(&letter)) {
      connections_.Receive(forwarded->datagram, forwarded->route, now);
    } else if (const auto* released = std::get_if<Mailbox::Released>(&letter)) {
      connections_.Release(*released);
    } else {
      std::get<Mailbox::Errand>(letter)(*this, now);
    }
  }
}

void Shard::Advance(Time now) {
  ReadMail(now);
  scheduler_.RunDue(now, [&](HostedRoom& room, Time due) { Run(room, due, now); });
  broken_.clear();
  for (const auto& [peer, reason, words] : std::exchange(leaving_, {})) {
    if (peer->room != nullptr) connections_.Close(*peer, reason, words, now);
  }
  connections_.Advance(now);
}

void Shard::Run(HostedRoom& room, Time due, Time now) {
  if (!broken_.empty() && std::ranges::count(broken_, &room) > 0) return;
  std::string error = "an exception of an unknown type";
  try {
    room.TakeSteps(figures_, due, now);
    Serve(room, now);
    return figures_.Lap(StepStats::kSend);
  } catch (const std::exception& thrown) {
    error = thrown.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): it is dealt with below
  }
  ++figures_.totals.room_errors;
  connections_.log().Write(now, LogLevel::kError, "closed the room '{room}': {error}",
                           {{"room", room.name()}, {"error", error}});
  broken_.push_back(&room);
  server_.directory.Close(room.id());
  for (Peer* peer : room.peers())
    leaving_.push_back(
        {peer, GoodbyeReason::kKicked, "the room has closed on an error in the game"});
}

void Shard::Serve(HostedRoom& room, Time now) {
  const std::chrono::seconds grace(server_.settings.grace_seconds);
  for (Peer* peer : room.TakeOusted())
    leaving_.push_back({peer, GoodbyeReason::kKicked, Replaced().words});
  const std::vector<Peer*>& peers = room.peers();
  for (size_t i = 0; i < peers.size(); ++i) {
    // A peer's list can be asked for only once the peer itself has come.
    if (i + 4 < peers.size()) peers[i + 4]->Warm(true);
    if (i + 2 < peers.size()) PrefetchAll(peers[i + 2]->viewpoint.in_view);
    Peer& peer = *peers[i];
    const Duration silence = peer.connection.Silence(now);
    if (silence >= grace || (peer.stage == Peer::Stage::kLoading && now >= peer.deadline)) {
      leaving_.push_back({&peer, GoodbyeReason::kTimedOut, "timed out"});
      continue;
    }
    if (const bool away = silence >= Peer::kAwayAfter; away != peer.away) room.SetAway(peer, away);
    room.SendSnapshot(peer);
    if (!peer.away) connections_.Flush(peer, now);
  }
}

Time Shard::NextDue() const {
  return std::min(connections_.NextDue(), scheduler_.NextDue(connections_.hurry_until()));
}

void Shard::Stop(Time now) {
  ReadMail(now);
  const std::vector<ServerContact> others =
      server_.fleet != nullptr ? server_.fleet->Others() : std::vector<ServerContact>();
  connections_.CloseAll(now, others);
}

size_t Shard::DropEach(const std::function<std::optional<Refusal>(const Peer&)>& why, Time now) {
  std::vector<std::pair<Peer*, Refusal>> dropped;
  for (const auto& [id, room] : rooms_) {
    for (Peer* peer : room.peers()) {
      if (std::optional<Refusal> refusal = why(*peer))
        dropped.emplace_back(peer, std::move(*refusal));
    }
  }
  for (const auto& [peer, refusal] : dropped) connections_.Refuse(*peer, refusal, now);
  return dropped.size();
}

void Shard::DropBanned(Time now) {
  const std::shared_ptr<const BanList> bans = server_.listener_state.admission.bans();
  DropEach(
      [&](const Peer& peer) {
        return bans->Against(peer.connection.route().remote, peer.seat.player_id);
      },
      now);
}

}  // namespace statecraft
