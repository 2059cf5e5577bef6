#include "server/connections/connection_table.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "server/host/turn_scheduler.h"

namespace statecraft {
namespace {

using PeerStage = Peer::Stage;

constexpr std::chrono::seconds kLinger{2};
constexpr int kGoodbyeCopies = 3;

static_assert(static_cast<int>(GoodbyeReason::kUnavailable) == wire::Goodbye::UNAVAILABLE);

bool IsSeated(const Peer& peer) {
  return peer.stage == PeerStage::kLoading || peer.stage == PeerStage::kPlaying;
}

GoodbyeReason GoodbyeReasonFor(Denial why) {
  if (why == Denial::kFull || why == Denial::kTooManyRooms) return GoodbyeReason::kFull;
  if (why == Denial::kDraining || why == Denial::kNoDirectory || why == Denial::kTooManyTries)
    return GoodbyeReason::kUnavailable;
  return why == Denial::kReplaced || why == Denial::kKicked || why >= Denial::kChat
             ? GoodbyeReason::kKicked
             : GoodbyeReason::kRefused;
}

}  // namespace

ConnectionTable::ConnectionTable(ListenerState& listener_state, uint8_t worker, DatagramSink& sink,
                                 Listener& listener)
    : listener_state_(listener_state),
      sink_(sink),
      listener_(listener),
      peers_(worker),
      handshakes_(listener_state, peers_, sink, counters_),
      input_(std::make_unique<wire::Input>()) {}

ConnectionTable::~ConnectionTable() = default;

void ConnectionTable::Expect(Bytes datagram) const {
  if (datagram.size() < kAddressedBytes) return;
  if (const Peer* peer = peers_.Find(ReadId(datagram))) peer->Warm(true);
}

void ConnectionTable::Receive(std::span<uint8_t> datagram, const Route& route, Time now) {
  ++counters_.packets_in;
  counters_.bytes_in += datagram.size();
  if (datagram.size() < kAddressedBytes || datagram.size() > kLargestDatagram)
    return counters_.Count(Drop::kMalformed);
  const auto type = static_cast<PacketType>(datagram[0]);
  if (type != PacketType::kPlay) Hurry(now);
  if (type == PacketType::kHello) return handshakes_.OnHello(datagram, route, now);
  if (type < PacketType::kPlay || type > PacketType::kPath)
    return counters_.Count(Drop::kMalformed);

  const uint32_t id = ReadId(datagram);
  if (Peer* peer = peers_.Find(id)) {
    OnPacket(*peer, datagram, route, now);
  } else if (const std::optional<uint8_t> worker = peers_.ForwardOf(id)) {
    listener_state_.mailboxes[*worker].Post(
        Mailbox::Forwarded{{datagram.begin(), datagram.end()}, route});
  } else {
    counters_.Count(Drop::kUnknownConnection);
  }
}

void ConnectionTable::OnPacket(Peer& peer, std::span<uint8_t> datagram, const Route& route,
                               Time now) {
  using Type = Connection::Arrival::Type;
  const bool owed =
      static_cast<PacketType>(datagram[0]) == PacketType::kReliable && peer.acks_owed > 0;
  if (!owed && !(peer.packets.Has(kPackets, now) && peer.bytes.Has(kBytes, now)))
    return counters_.Count(Drop::kTooFast);
  const Connection::Arrival arrival = peer.connection.Receive(datagram, now);
  // Only authentic packets use up the limits, or a forger could use them up for somebody else.
  if (arrival.type == Type::kRejected) return counters_.Count(Drop::kNotAuthentic);
  if (owed) {
    --peer.acks_owed;
  } else {
    peer.packets.Spend(kPackets, now);
    peer.bytes.Spend(kBytes, now, std::ssize(datagram));
  }
  if (peer.old_id && ReadId(datagram) == peer.id) ReleaseOldId(peer);

  if (arrival.type == Type::kGoodbye) {
    if (IsSeated(peer)) listener_.OnLeaving(peer, "left", now);
    return Destroy(peer);
  }
  if (arrival.type == Type::kPath) return OnPathAnswer(peer, arrival.message, route, now);
  if (route != peer.connection.route()) Challenge(peer, route, now);

  if (peer.stage == PeerStage::kClosing) {
    while (peer.connection.TakeMessage()) continue;
    peer.connection.Send(PacketType::kGoodbye, *peer.goodbye, sink_);
  } else if (arrival.type == Type::kReliable) {
    OnMessages(peer, now);
  } else if (arrival.type == Type::kViolation) {
    Refuse(peer, {Denial::kBadRequest, "the client broke the protocol"}, now);
  } else if (IsSeated(peer) && Parse(arrival.message, *input_)) {
    OnInput(peer, now);
  } else {
    counters_.Count(Drop::kMalformed);
  }
}

void ConnectionTable::OnInput(Peer& peer, Time now) {
  if (input_->ping() != 0) {
    Hurry(now);
    wire::Snapshot answer;
    answer.set_pong(input_->ping());
    peer.connection.Send(PacketType::kPlay, answer, sink_);
  }
  listener_.OnInput(peer, *input_, now);
}

// The packet is the client's own, but anybody on the way could have sent it on from any address.
void ConnectionTable::Challenge(Peer& peer, const Route& route, Time now) {
  constexpr std::chrono::milliseconds kPeriod{50};
  if (peer.trial && now < peer.trial->next_at) return;
  if (!peer.trial || peer.trial->route != route)
    peer.trial = std::make_unique<Peer::Trial>(Peer::Trial{route, RandomLong()});
  peer.trial->next_at = now + kPeriod;
  wire::Path challenge;
  challenge.set_secret(peer.trial->secret);
  peer.connection.SendTo(route, PacketType::kPath, challenge, sink_);
}

void ConnectionTable::OnPathAnswer(Peer& peer, Bytes bytes, const Route& route, Time now) {
  wire::Path answer;
  if (!peer.trial || peer.trial->route != route || !Parse(bytes, answer) ||
      answer.secret() != peer.trial->secret)
    return;
  peer.trial.reset();
  // A new port on the same address is most likely the same path.
  if (route.remote != peer.connection.route().remote) peer.pacer.Restart();
  peer.connection.set_route(route);
  ++counters_.address_changes;
  const std::optional<Refusal> ban = listener_state_.admission.bans()->Against(route.remote);
  if (ban && peer.stage != PeerStage::kClosing) Refuse(peer, *ban, now);
}

void ConnectionTable::OnMessages(Peer& peer, Time now) {
  while (const std::optional<std::string> bytes = peer.connection.TakeMessage()) {
    wire::ClientMessage message;
    const bool readable = Parse(AsBytes(*bytes), message);
    // After this the peer may be another worker's.
    if (readable && message.has_join() && peer.stage == PeerStage::kGreeted)
      return OnJoin(peer, message.join(), now);
    if (!readable || !IsSeated(peer)) return Refuse(peer, Unexpected(), now);
    listener_.OnMessage(peer, message, now);
    if (peer.stage == PeerStage::kClosing) return;
  }
  Flush(peer, now);
}

void ConnectionTable::OnJoin(Peer& peer, const wire::Join& join, Time now) {
  handshakes_.Forget(peer);
  peer.stage = PeerStage::kAsking;
  const std::variant<JoinRequest, Refusal> verdict = listener_state_.admission.Review(
      join, peer.handshake_hash, peer.connection.route().remote, now);
  if (const auto* refusal = std::get_if<Refusal>(&verdict)) return Refuse(peer, *refusal, now);
  listener_.OnJoinRequest(peer, std::get<JoinRequest>(verdict), now);
}

// All downloads together get a share of each slice, so that they cannot make a room late.
void ConnectionTable::FlushReliable(Peer& peer, Time now) {
  constexpr int kBulkPerSlice = 128;
  constexpr int kAlwaysAllowed = 2;
  if (now >= bulk_renewed_at_ + TurnScheduler::kSlice) {
    bulk_renewed_at_ = now;
    bulk_left_ = kBulkPerSlice;
  }
  const uint64_t before = peer.connection.reliable().sends();
  bulk_left_ -=
      peer.connection.Flush(now, sink_, std::clamp(bulk_left_, kAlwaysAllowed, Connection::kBurst));
  peer.acks_owed = std::min<uint64_t>(peer.acks_owed + peer.connection.reliable().sends() - before,
                                      ReliableChannel::kWindow);
}

void ConnectionTable::Advance(Time now) {
  while (!lobby_.empty() && (lobby_.size() > kMostInLobby || lobby_.begin()->first.first <= now))
    Destroy(*lobby_.begin()->second);
  if (!handshakes_.waiting() || now < next_greetings_) return;
  // Early enough that the turn of the next slice always counts.
  next_greetings_ = now + TurnScheduler::kSlice * 3 / 4;
  for (size_t i = 0; i < HandshakeResponder::kGreetingsPerSlice && handshakes_.waiting(); ++i) {
    if (Peer* peer = handshakes_.GreetNext(now)) EnterLobby(*peer, now + kSilenceLimit);
  }
}

Time ConnectionTable::NextDue() const {
  return std::min(lobby_.empty() ? Time::max() : lobby_.begin()->first.first,
                  handshakes_.waiting() ? next_greetings_ : Time::max());
}

Peer* ConnectionTable::FindAsking(uint32_t id, const Key& handshake_hash) const {
  Peer* peer = peers_.Find(id);
  return peer != nullptr && peer->handshake_hash == handshake_hash &&
                 peer->stage == PeerStage::kAsking
             ? peer
             : nullptr;
}

void ConnectionTable::Seat(Peer& peer) {
  LeaveLobby(peer);
  peer.stage = PeerStage::kLoading;
}

void ConnectionTable::Move(Peer& peer, uint8_t worker) {
  LeaveLobby(peer);
  listener_state_.mailboxes[worker].Post(peers_.MoveOut(peer.id, worker));
}

void ConnectionTable::Close(Peer& peer, GoodbyeReason reason, const std::string& detail, Time now,
                            const ServerContact* next) {
  if (IsSeated(peer)) listener_.OnLeaving(peer, "was dropped: " + detail, now);
  handshakes_.Forget(peer);
  peer.stage = PeerStage::kClosing;
  EnterLobby(peer, now + kLinger);
  const auto goodbye = std::make_shared<wire::Goodbye>();
  goodbye->set_reason(static_cast<wire::Goodbye::Reason>(reason));
  goodbye->set_detail(detail);
  if (next != nullptr) next->Write(*goodbye->mutable_server());
  peer.goodbye = goodbye;
  for (int copy = 0; copy < kGoodbyeCopies; ++copy)
    peer.connection.Send(PacketType::kGoodbye, *goodbye, sink_);
}

void ConnectionTable::Refuse(Peer& peer, const Refusal& refusal, Time now) {
  counters_.Count(refusal.why);
  if (!IsSeated(peer)) {
    log_.Write(now, LogLevel::kInfo, "refused {address}: {reason}",
               {{"address", ToString(peer.connection.route().remote)}, {"reason", refusal.words}});
  }
  Close(peer, GoodbyeReasonFor(refusal.why), refusal.words, now);
}

void ConnectionTable::CloseAll(Time now, std::span<const ServerContact> others) {
  for (Peer* peer : peers_.All()) {
    if (peer->stage != PeerStage::kClosing)
      Close(*peer, GoodbyeReason::kStopping, "the server is stopping", now,
            others.empty() ? nullptr : &others[peer->id % others.size()]);
  }
}

void ConnectionTable::EnterLobby(Peer& peer, Time deadline) {
  LeaveLobby(peer);
  peer.deadline = deadline;
  lobby_[{deadline, peer.id}] = &peer;
}

void ConnectionTable::LeaveLobby(Peer& peer) { lobby_.erase({peer.deadline, peer.id}); }

void ConnectionTable::ReleaseOldId(Peer& peer) {
  const uint32_t id = *std::exchange(peer.old_id, std::nullopt);
  peers_.ForgetOldId(id);
  listener_state_.mailboxes[ConnectionIds::WorkerOf(id)].Post(Mailbox::Released{id});
}

void ConnectionTable::Destroy(Peer& peer) {
  if (peer.old_id) ReleaseOldId(peer);
  handshakes_.Forget(peer);
  LeaveLobby(peer);
  peers_.Free(peer.id);
}

}  // namespace statecraft
