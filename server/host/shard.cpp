#include "server/host/shard.h"

#include <spdlog/spdlog.h>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "server/host/requests.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using PeerStage = Peer::Stage;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kSweepPeriod{20};
constexpr seconds kLinger{2};
constexpr seconds kLongestLoad{600};
constexpr int kGoodbyeCopies = 3;

}  // namespace

// Reused, so that play allocates nothing.
struct Shard::Messages {
  wire::Input input;
  wire::Snapshot snapshot;
};

Shard::Shard(Commons& commons, uint8_t worker, DatagramSink& sink, std::function<Time()> stopwatch)
    : commons_(commons),
      worker_(worker),
      sink_(sink),
      stopwatch_(std::move(stopwatch)),
      peers_(worker),
      gate_(commons, peers_, sink, counters_),
      messages_(std::make_unique<Messages>()) {}

Shard::~Shard() = default;

void Shard::Expect(Bytes datagram) const {
  if (datagram.size() < kAddressedBytes) return;
  if (const Peer* peer = peers_.Find(ReadId(datagram))) peer->Warm(true);
}

void Shard::Receive(std::span<uint8_t> datagram, const Route& route, Time now) {
  if (datagram.size() < kAddressedBytes || datagram.size() > kLargestDatagram) {
    return counters_.Count(Drop::kMalformed);
  }
  const auto type = static_cast<PacketType>(datagram[0]);
  if (type == PacketType::kHello) return gate_.OnHello(datagram, route, now);
  if (type < PacketType::kPlay || type > PacketType::kGoodbye)
    return counters_.Count(Drop::kMalformed);
  const uint32_t id = ReadId(datagram);
  if (Peer* peer = peers_.Find(id)) {
    if (peer->connection.route() != route) return counters_.Count(Drop::kWrongAddress);
    OnPacket(*peer, datagram, now);
  } else if (const std::optional<uint8_t> worker = peers_.ForwardOf(id)) {
    commons_.mailboxes[*worker].Post(Mailbox::Forwarded{{datagram.begin(), datagram.end()}, route});
  } else {
    counters_.Count(Drop::kUnknownConnection);
  }
}

void Shard::OnPacket(Peer& peer, std::span<uint8_t> datagram, Time now) {
  using Type = Connection::Arrival::Type;
  const Connection::Arrival arrival = peer.connection.Receive(datagram, now);
  if (arrival.type == Type::kRejected) return counters_.Count(Drop::kNotAuthentic);
  if (peer.old_id && ReadId(datagram) == peer.id) ReleaseOldId(peer);
  if (arrival.type == Type::kGoodbye) {
    Unseat(peer, "left", now);
    Destroy(peer);
  } else if (peer.stage == PeerStage::kClosing) {
    while (peer.connection.TakeMessage()) continue;
    SendGoodbye(peer);
  } else if (arrival.type == Type::kPlay) {
    OnInput(peer, arrival.message);
  } else if (arrival.type == Type::kReliable) {
    OnMessages(peer, now);
  } else {
    counters_.Count(Drop::kMalformed);
    Close(peer, wire::Goodbye::REFUSED, "the client broke the protocol", now);
  }
}

void Shard::OnInput(Peer& peer, Bytes bytes) {
  wire::Input& input = messages_->input;
  if (peer.stage == PeerStage::kGreeted || !Parse(bytes, input) || input.epoch() != 0 ||
      !peer.inputs.Receive(input.first_frame(),
                           {input.runs().data(), static_cast<size_t>(input.runs_size())})) {
    return counters_.Count(Drop::kMalformed);
  }
  if (peer.stage == PeerStage::kLoading) peer.room->Admit(peer);
  peer.viewpoint.Acknowledge(input.snapshot_step());
  peer.view_gap = input.view_gap();
  peer.wants_shapes = input.wants_shapes();
  peer.wants_lateness = input.wants_lateness();
  if (input.ping() == 0) return;
  wire::Snapshot answer;
  answer.set_pong(input.ping());
  peer.connection.Send(PacketType::kPlay, answer, sink_);
}

void Shard::OnMessages(Peer& peer, Time now) {
  while (const std::optional<std::string> bytes = peer.connection.TakeMessage()) {
    wire::ClientMessage message;
    const bool readable = Parse(AsBytes(*bytes), message);
    // After this the peer may be another worker's.
    if (readable && message.has_join() && peer.stage == PeerStage::kGreeted)
      return Join(peer, message.join(), now);
    const Verdict verdict = readable && peer.room != nullptr ? Answer(message, peer, commons_, now)
                                                             : Verdict::kMalformed;
    if (verdict == Verdict::kFlooding)
      return Close(peer, wire::Goodbye::KICKED, "kicked for flooding the chat", now);
    if (verdict == Verdict::kMalformed) {
      counters_.Count(Drop::kMalformed);
      return Close(peer, wire::Goodbye::REFUSED, "the client sent a message that was not expected",
                   now);
    }
  }
  Flush(peer, now);
}

// All downloads together get a share of each slice, so that they cannot make a room late.
void Shard::Flush(Peer& peer, Time now) {
  constexpr int kBulkPerSlice = 128;
  constexpr int kAlwaysAllowed = 2;
  if (peer.connection.reliable().idle()) return;
  if (now >= bulk_renewed_at_ + Timetable::kSlice) {
    bulk_renewed_at_ = now;
    bulk_left_ = kBulkPerSlice;
  }
  bulk_left_ -=
      peer.connection.Flush(now, sink_, std::clamp(bulk_left_, kAlwaysAllowed, Connection::kBurst));
}

void Shard::Join(Peer& peer, const wire::Join& request, Time now) {
  const std::string_view name = Trim(request.name());
  const std::string_view room = Trim(request.room());
  for (const auto& [what, text] : {std::pair("name", name), std::pair("room's name", room)}) {
    if (text.size() <= kLongestName && IsPlainText(text)) continue;
    return Close(peer, wire::Goodbye::REFUSED,
                 fmt::format("the {} must be at most {} bytes of UTF-8, with no control characters",
                             what, kLongestName),
                 now);
  }
  std::variant<Seat, Directory::Full> claim =
      commons_.directory.Claim(std::string(room), request.spectate());
  if (auto* full = std::get_if<Directory::Full>(&claim)) {
    return Close(peer, wire::Goodbye::FULL, std::move(full->why), now);
  }
  gate_.Forget(peer);
  lobby_.erase(peer.id);
  peer.name = name;
  peer.seat = std::get<Seat>(std::move(claim));
  if (const uint8_t worker = peer.seat.worker; worker != worker_) {
    commons_.mailboxes[worker].Post(peers_.MoveOut(peer.id, worker));
  } else {
    TakeSeat(peer, now);
  }
}

void Shard::TakeSeat(Peer& peer, Time now) {
  const std::string& name = peer.seat.room_name;
  const auto [room, is_new] = rooms_.try_emplace(peer.seat.room, commons_.game,
                                                 RoomSeed(commons_.settings.seed, name), name);
  if (is_new) timetable_.Add(&room->second, now);
  room->second.Seat(peer);
  peer.deadline = now + kLongestLoad;
  ++counters_.joins;
  if (log_limit_.Allows(now)) spdlog::info("'{}' joined the room '{}'", peer.name, name);

  wire::ServerMessage message;
  message.mutable_joined()->set_room(name);
  message.mutable_joined()->set_connection_id(peer.id);
  peer.connection.SendReliably(commons_.manifest);
  peer.connection.SendReliably(message);
  Flush(peer, now);
}

void Shard::ReadMail(Time now) {
  for (Mailbox::Letter& letter : commons_.mailboxes[worker_].Take()) {
    if (auto* moved = std::get_if<Mailbox::Moved>(&letter)) {
      TakeSeat(peers_.Add(std::move(*moved)), now);
    } else if (auto* forwarded = std::get_if<Mailbox::Forwarded>(&letter)) {
      Receive(forwarded->datagram, forwarded->route, now);
    } else {
      peers_.Free(std::get<Mailbox::Released>(letter).id);
    }
  }
}

void Shard::Advance(Time now) {
  timetable_.RunDue(now, [&](HostedRoom& room, Time due, bool sends) {
    room.Step(stopwatch_() - due, sends);
    if (sends) Serve(room, now);
  });
  for (Peer* peer : expired_) {
    if (peer->room != nullptr) Close(*peer, wire::Goodbye::TIMED_OUT, "timed out", now);
  }
  expired_.clear();
  if (!lobby_.empty() && now >= next_sweep_) SweepLobby(now);
  if (gate_.waiting() && now >= next_greetings_) Greet(now);
}

void Shard::Greet(Time now) {
  // Early enough that the turn of the next slice always counts.
  next_greetings_ = now + Timetable::kSlice * 3 / 4;
  for (size_t i = 0; i < Gate::kGreetingsPerSlice && gate_.waiting(); ++i) {
    if (Peer* peer = gate_.GreetNext(now)) lobby_[peer->id] = peer;
  }
}

void Shard::Serve(HostedRoom& room, Time now) {
  const std::vector<Peer*>& peers = room.peers();
  for (size_t i = 0; i < peers.size(); ++i) {
    // A peer's list can be asked for only once the peer itself has come.
    if (i + 4 < peers.size()) peers[i + 4]->Warm(true);
    if (i + 2 < peers.size()) PrefetchAll(peers[i + 2]->viewpoint.in_view);
    Peer* peer = peers[i];
    if (peer->connection.TimedOut(now) ||
        (peer->stage == PeerStage::kLoading && now >= peer->deadline)) {
      expired_.push_back(peer);
      continue;
    }
    room.SendSnapshot(*peer, writer_, messages_->snapshot, sink_);
    Flush(*peer, now);
  }
}

void Shard::SweepLobby(Time now) {
  next_sweep_ = now + kSweepPeriod;
  for (auto next = lobby_.begin(); next != lobby_.end();) {
    Peer& peer = *(next++)->second;
    if (now >= peer.deadline) Destroy(peer);
  }
}

std::optional<Time> Shard::NextDue() const {
  Time due = Time::max();
  if (!timetable_.empty()) {
    due = timetable_.NextDue();
  } else if (!lobby_.empty()) {
    due = next_sweep_;
  }
  if (gate_.waiting()) due = std::min(due, next_greetings_);
  return due == Time::max() ? std::nullopt : std::optional(due);
}

void Shard::Stop(Time now) {
  ReadMail(now);
  for (Peer* peer : peers_.All()) {
    if (peer->stage != PeerStage::kClosing)
      Close(*peer, wire::Goodbye::STOPPING, "the server is stopping", now);
  }
}

Room* Shard::FindRoom(std::string_view name) {
  for (auto& [serial, hosted] : rooms_) {
    if (Fold(hosted.name()) == Fold(name)) return &hosted.room();
  }
  return nullptr;
}

void Shard::Close(Peer& peer, int reason, std::string detail, Time now) {
  Unseat(peer, "was dropped: " + detail, now);
  gate_.Forget(peer);
  peer.stage = PeerStage::kClosing;
  peer.deadline = now + kLinger;
  peer.goodbye_reason = reason;
  peer.goodbye_detail = std::move(detail);
  lobby_[peer.id] = &peer;
  for (int copy = 0; copy < kGoodbyeCopies; ++copy) SendGoodbye(peer);
}

void Shard::SendGoodbye(Peer& peer) {
  wire::Goodbye goodbye;
  goodbye.set_reason(static_cast<wire::Goodbye::Reason>(peer.goodbye_reason));
  goodbye.set_detail(peer.goodbye_detail);
  peer.connection.Send(PacketType::kGoodbye, goodbye, sink_);
}

void Shard::Unseat(Peer& peer, std::string_view why, Time now) {
  HostedRoom* room = peer.room;
  if (room == nullptr) return;
  if (log_limit_.Allows(now))
    spdlog::info("'{}' in the room '{}' {}", peer.name, room->name(), why);
  room->Unseat(peer);
  if (!commons_.directory.Release(peer.seat)) return;
  timetable_.Remove(room);
  rooms_.erase(peer.seat.room);
}

void Shard::ReleaseOldId(Peer& peer) {
  const uint32_t id = *std::exchange(peer.old_id, std::nullopt);
  peers_.ForgetOldId(id);
  commons_.mailboxes[PeerTable::WorkerOf(id)].Post(Mailbox::Released{id});
}

void Shard::Destroy(Peer& peer) {
  if (peer.old_id) ReleaseOldId(peer);
  gate_.Forget(peer);
  lobby_.erase(peer.id);
  peers_.Free(peer.id);
}

}  // namespace statecraft
