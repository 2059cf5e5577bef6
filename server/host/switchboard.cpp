#include "server/host/switchboard.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "server/host/timetable.h"

namespace statecraft {
namespace {

using PeerStage = Peer::Stage;

constexpr std::chrono::seconds kLinger{2};
constexpr int kGoodbyeCopies = 3;

static_assert(static_cast<int>(Farewell::kUnavailable) == wire::Goodbye::UNAVAILABLE);

bool IsSeated(const Peer& peer) {
  return peer.stage == PeerStage::kLoading || peer.stage == PeerStage::kPlaying;
}

Farewell FarewellFor(Denial why) {
  if (why == Denial::kFull || why == Denial::kTooManyRooms) return Farewell::kFull;
  if (why == Denial::kDraining || why == Denial::kNoDirectory || why == Denial::kTooManyTries)
    return Farewell::kUnavailable;
  return why == Denial::kReplaced || why == Denial::kKicked || why >= Denial::kChat
             ? Farewell::kKicked
             : Farewell::kRefused;
}

}  // namespace

Switchboard::Switchboard(Reception& reception, uint8_t worker, DatagramSink& sink,
                         Listener& listener)
    : reception_(reception),
      sink_(sink),
      listener_(listener),
      peers_(worker),
      gate_(reception, peers_, sink, counters_),
      input_(std::make_unique<wire::Input>()) {}

Switchboard::~Switchboard() = default;

void Switchboard::Expect(Bytes datagram) const {
  if (datagram.size() < kAddressedBytes) return;
  if (const Peer* peer = peers_.Find(ReadId(datagram))) peer->Warm(true);
}

void Switchboard::Receive(std::span<uint8_t> datagram, const Route& route, Time now) {
  ++counters_.packets_in;
  counters_.bytes_in += datagram.size();
  if (datagram.size() < kAddressedBytes || datagram.size() > kLargestDatagram)
    return counters_.Count(Drop::kMalformed);
  const auto type = static_cast<PacketType>(datagram[0]);
  if (type != PacketType::kPlay) Hurry(now);
  if (type == PacketType::kHello) return gate_.OnHello(datagram, route, now);
  if (type < PacketType::kPlay || type > PacketType::kPath)
    return counters_.Count(Drop::kMalformed);

  const uint32_t id = ReadId(datagram);
  if (Peer* peer = peers_.Find(id)) {
    OnPacket(*peer, datagram, route, now);
  } else if (const std::optional<uint8_t> worker = peers_.ForwardOf(id)) {
    reception_.mailboxes[*worker].Post(
        Mailbox::Forwarded{{datagram.begin(), datagram.end()}, route});
  } else {
    counters_.Count(Drop::kUnknownConnection);
  }
}

void Switchboard::OnPacket(Peer& peer, std::span<uint8_t> datagram, const Route& route, Time now) {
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

void Switchboard::OnInput(Peer& peer, Time now) {
  if (input_->ping() != 0) {
    Hurry(now);
    wire::Snapshot answer;
    answer.set_pong(input_->ping());
    peer.connection.Send(PacketType::kPlay, answer, sink_);
  }
  listener_.OnInput(peer, *input_, now);
}

// The packet is the client's own, but anybody on the way could have sent it on from any address.
void Switchboard::Challenge(Peer& peer, const Route& route, Time now) {
  constexpr std::chrono::milliseconds kPeriod{50};
  if (peer.trial && now < peer.trial->next_at) return;
  if (!peer.trial || peer.trial->route != route)
    peer.trial = std::make_unique<Peer::Trial>(Peer::Trial{route, RandomLong()});
  peer.trial->next_at = now + kPeriod;
  wire::Path challenge;
  challenge.set_secret(peer.trial->secret);
  peer.connection.SendTo(route, PacketType::kPath, challenge, sink_);
}

void Switchboard::OnPathAnswer(Peer& peer, Bytes bytes, const Route& route, Time now) {
  wire::Path answer;
  if (!peer.trial || peer.trial->route != route || !Parse(bytes, answer) ||
      answer.secret() != peer.trial->secret)
    return;
  peer.trial.reset();
  // A new port on the same address is most likely the same path.
  if (route.remote != peer.connection.route().remote) peer.pacer.Restart();
  peer.connection.set_route(route);
  ++counters_.address_changes;
  const std::optional<Refusal> ban = reception_.admission.bans()->Against(route.remote);
  if (ban && peer.stage != PeerStage::kClosing) Refuse(peer, *ban, now);
}

void Switchboard::OnMessages(Peer& peer, Time now) {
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

void Switchboard::OnJoin(Peer& peer, const wire::Join& request, Time now) {
  gate_.Forget(peer);
  peer.stage = PeerStage::kAsking;
  const std::variant<Applicant, Refusal> verdict = reception_.admission.Review(
      request, peer.handshake_hash, peer.connection.route().remote, now);
  if (const auto* refusal = std::get_if<Refusal>(&verdict)) return Refuse(peer, *refusal, now);
  listener_.OnApplicant(peer, std::get<Applicant>(verdict), now);
}

// All downloads together get a share of each slice, so that they cannot make a room late.
void Switchboard::FlushReliable(Peer& peer, Time now) {
  constexpr int kBulkPerSlice = 128;
  constexpr int kAlwaysAllowed = 2;
  if (now >= bulk_renewed_at_ + Timetable::kSlice) {
    bulk_renewed_at_ = now;
    bulk_left_ = kBulkPerSlice;
  }
  const uint64_t before = peer.connection.reliable().sends();
  bulk_left_ -=
      peer.connection.Flush(now, sink_, std::clamp(bulk_left_, kAlwaysAllowed, Connection::kBurst));
  peer.acks_owed = std::min<uint64_t>(peer.acks_owed + peer.connection.reliable().sends() - before,
                                      ReliableChannel::kWindow);
}

void Switchboard::Advance(Time now) {
  while (!lobby_.empty() && (lobby_.size() > kMostInLobby || lobby_.begin()->first.first <= now))
    Destroy(*lobby_.begin()->second);
  if (!gate_.waiting() || now < next_greetings_) return;
  // Early enough that the turn of the next slice always counts.
  next_greetings_ = now + Timetable::kSlice * 3 / 4;
  for (size_t i = 0; i < Gate::kGreetingsPerSlice && gate_.waiting(); ++i) {
    if (Peer* peer = gate_.GreetNext(now)) EnterLobby(*peer, now + kSilenceLimit);
  }
}

Time Switchboard::NextDue() const {
  return std::min(lobby_.empty() ? Time::max() : lobby_.begin()->first.first,
                  gate_.waiting() ? next_greetings_ : Time::max());
}

Peer* Switchboard::FindAsking(uint32_t id, const Key& handshake_hash) const {
  Peer* peer = peers_.Find(id);
  return peer != nullptr && peer->handshake_hash == handshake_hash &&
                 peer->stage == PeerStage::kAsking
             ? peer
             : nullptr;
}

void Switchboard::Seat(Peer& peer) {
  LeaveLobby(peer);
  peer.stage = PeerStage::kLoading;
}

void Switchboard::Move(Peer& peer, uint8_t worker) {
  LeaveLobby(peer);
  reception_.mailboxes[worker].Post(peers_.MoveOut(peer.id, worker));
}

void Switchboard::Close(Peer& peer, Farewell reason, const std::string& detail, Time now,
                        const ServerContact* next) {
  if (IsSeated(peer)) listener_.OnLeaving(peer, "was dropped: " + detail, now);
  gate_.Forget(peer);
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

void Switchboard::Refuse(Peer& peer, const Refusal& refusal, Time now) {
  counters_.Count(refusal.why);
  if (!IsSeated(peer)) {
    log_.Write(now, LogLevel::kInfo, "refused {address}: {reason}",
               {{"address", ToString(peer.connection.route().remote)}, {"reason", refusal.words}});
  }
  Close(peer, FarewellFor(refusal.why), refusal.words, now);
}

void Switchboard::CloseAll(Time now, std::span<const ServerContact> others) {
  for (Peer* peer : peers_.All()) {
    if (peer->stage != PeerStage::kClosing)
      Close(*peer, Farewell::kStopping, "the server is stopping", now,
            others.empty() ? nullptr : &others[peer->id % others.size()]);
  }
}

void Switchboard::EnterLobby(Peer& peer, Time deadline) {
  LeaveLobby(peer);
  peer.deadline = deadline;
  lobby_[{deadline, peer.id}] = &peer;
}

void Switchboard::LeaveLobby(Peer& peer) { lobby_.erase({peer.deadline, peer.id}); }

void Switchboard::ReleaseOldId(Peer& peer) {
  const uint32_t id = *std::exchange(peer.old_id, std::nullopt);
  peers_.ForgetOldId(id);
  reception_.mailboxes[PeerTable::WorkerOf(id)].Post(Mailbox::Released{id});
}

void Switchboard::Destroy(Peer& peer) {
  if (peer.old_id) ReleaseOldId(peer);
  gate_.Forget(peer);
  LeaveLobby(peer);
  peers_.Free(peer.id);
}

}  // namespace statecraft
