#include "server/connections/connection_table.h"

#include <algorithm>
#include <cassert>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

constexpr std::chrono::seconds kLinger{2};
constexpr int kGoodbyeCopies = 3;
// Enough for all that one address can have connected to guess first.
constexpr std::chrono::minutes kLongestInLine{5};

static_assert(static_cast<int>(GoodbyeReason::kUnavailable) == wire::Goodbye::UNAVAILABLE);

GoodbyeReason GoodbyeReasonFor(Denial why) {
  using enum Denial;
  switch (why) {
    case kFull:
    case kTooManyRooms:
    case kOverloaded:
    case kNoMemory:
      return GoodbyeReason::kFull;
    case kDraining:
    case kNoDirectory:
    case kTooManyTries:
      return GoodbyeReason::kUnavailable;
    case kReplaced:
    case kKicked:
    case kChat:
    case kCommand:
    case kDownloads:
    case kBacklog:
      return GoodbyeReason::kKicked;
    case kLocked:
    case kBadRequest:
    case kBanned:
    case kPassword:
    case kToken:
    case kInvite:
    case kTooManyConnections:
      break;
  }
  return GoodbyeReason::kRefused;
}

}  // namespace

ConnectionTable::ConnectionTable(ListenerState& listener_state, uint8_t worker, DatagramSink& sink,
                                 Listener& listener, uint32_t download_rate)
    : listener_state_(listener_state),
      sink_(sink),
      listener_(listener),
      ids_(worker),
      handshakes_(listener_state, ids_, sink, counters_),
      input_(std::make_unique<wire::Input>()),
      fragments_(download_rate / int64_t{ReliableChannel::kFragmentBytes},
                 int64_t{2} * Connection::kBurst) {}

ConnectionTable::~ConnectionTable() = default;

void ConnectionTable::Expect(Bytes datagram) const {
  if (datagram.size() < kAddressedBytes) return;
  if (const ClientConnection* connection = ids_.Find(ReadId(datagram))) connection->Warm();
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
  if (ClientConnection* connection = ids_.Find(id)) {
    OnPacket(*connection, datagram, route, now);
  } else if (const std::optional<uint8_t> worker = ids_.ForwardOf(id)) {
    listener_.Forward(*worker, datagram, route);
  } else {
    counters_.Count(Drop::kUnknownConnection);
  }
}

void ConnectionTable::OnPacket(ClientConnection& connection, std::span<uint8_t> datagram,
                               const Route& route, Time now) {
  using Type = Connection::Arrival::Type;
  const bool owed =
      static_cast<PacketType>(datagram[0]) == PacketType::kReliable && connection.acks_owed > 0;
  if (!owed && !(connection.packets.Has(kPackets, now) && connection.bytes.Has(kBytes, now)))
    return counters_.Count(Drop::kTooFast);
  const Connection::Arrival arrival = connection.link.Receive(datagram, now);
  // Only authentic packets use up the limits, or a forger could use them up for somebody else.
  if (arrival.type == Type::kRejected) return counters_.Count(Drop::kNotAuthentic);
  if (owed) {
    --connection.acks_owed;
  } else {
    connection.packets.Spend(kPackets, now);
    connection.bytes.Spend(kBytes, now, std::ssize(datagram));
  }
  if (connection.old_id && ReadId(datagram) == connection.id) ReleaseOldId(connection);

  if (arrival.type == Type::kGoodbye) {
    const bool was_open = connection.open();
    std::unique_ptr<ClientConnection> remains = Remove(connection);
    if (was_open) departures_.push_back({connection.id, "left", std::move(remains)});
    return;
  }
  if (arrival.type == Type::kPath) return OnPathAnswer(connection, arrival.message, route, now);
  if (route != connection.link.route()) Challenge(connection, route, now);

  if (const auto* closing = std::get_if<ClientConnection::Closing>(&connection.state)) {
    while (connection.link.TakeMessage()) continue;
    connection.link.Send(PacketType::kGoodbye, *closing->goodbye, sink_);
  } else if (arrival.type == Type::kReliable) {
    OnMessages(connection, now);
  } else if (arrival.type == Type::kViolation) {
    Refuse(connection, {Denial::kBadRequest, "the client broke the protocol"}, now);
  } else if (connection.open() && Parse(arrival.message, *input_)) {
    OnInput(connection, now);
  } else {
    counters_.Count(Drop::kMalformed);
  }
}

void ConnectionTable::OnInput(ClientConnection& connection, Time now) {
  if (input_->ping() != 0) {
    Hurry(now);
    wire::Snapshot answer;
    answer.set_pong(input_->ping());
    connection.link.Send(PacketType::kPlay, answer, sink_);
  }
  listener_.OnInput(connection, *input_, now);
}

// The packet is the client's own, but anybody on the way could have sent it on from any address.
void ConnectionTable::Challenge(ClientConnection& connection, const Route& route, Time now) {
  constexpr std::chrono::milliseconds kPeriod{50};
  if (connection.challenge && now < connection.challenge->next_at) return;
  if (!connection.challenge || connection.challenge->route != route)
    connection.challenge = std::make_unique<ClientConnection::PathChallenge>(
        ClientConnection::PathChallenge{route, RandomLong()});
  connection.challenge->next_at = now + kPeriod;
  wire::Path challenge;
  challenge.set_secret(connection.challenge->secret);
  connection.link.SendTo(route, PacketType::kPath, challenge, sink_);
}

void ConnectionTable::OnPathAnswer(ClientConnection& connection, Bytes bytes, const Route& route,
                                   Time now) {
  wire::Path answer;
  if (!connection.challenge || connection.challenge->route != route || !Parse(bytes, answer) ||
      answer.secret() != connection.challenge->secret)
    return;
  connection.challenge.reset();
  // A new port on the same address is most likely the same path.
  if (route.remote != connection.address() && connection.open()) listener_.OnNewNetwork(connection);
  connection.link.set_route(route);
  ++counters_.address_changes;
  const Verdict verdict = listener_state_.admission.bans()->Check(route.remote);
  if (!verdict) Refuse(connection, verdict.error(), now);
}

void ConnectionTable::OnMessages(ClientConnection& connection, Time now) {
  while (const std::optional<std::string> bytes = connection.link.TakeMessage()) {
    wire::ClientMessage message;
    const bool readable = Parse(AsBytes(*bytes), message);
    // After this the connection may be another worker's.
    if (readable && message.has_join() && connection.Is<ClientConnection::Greeted>())
      return OnJoin(connection, message.join(), now);
    if (!readable || !connection.open()) return Refuse(connection, OutOfTurn(), now);
    listener_.OnMessage(connection, message, now);
    if (!connection.open()) return;
  }
  // An open connection gets its one sure packet from the listener, or each answer would draw
  // another.
  if (!connection.link.reliable().idle()) FlushReliable(connection, connection.open() ? 0 : 1, now);
}

void ConnectionTable::OnJoin(ClientConnection& connection, const wire::Join& join, Time now) {
  SetState(connection, ClientConnection::Asking{*connection.deadline()});
  Admission& admission = listener_state_.admission;
  AddressBook::Place place;
  if (!admission.Guesses(join) || admission.addresses().MayTry(connection.address(), place, now))
    return Review(connection, join, connection.address(), now);
  // A seat would be gone by the end of a long line, and its player has nothing to guess.
  if (const auto request = admission.Review(join, connection.handshake_hash, connection.address());
      request && listener_.HoldsSeat(*request))
    return listener_.OnJoinRequest(connection, *request, now);
  line_.push_back({connection.id, connection.handshake_hash,
                   std::make_shared<const wire::Join>(join), connection.address(), std::move(place),
                   now + kLongestInLine});
  KeepWaiting(connection, now);
}

void ConnectionTable::MoveLine(Time now) {
  next_move_ = now + std::chrono::milliseconds(250);
  for (InLine& it : std::exchange(line_, {})) {
    ClientConnection* connection = FindAsking(it.id, it.handshake_hash);
    if (connection == nullptr) continue;
    if (connection->link.Silence(now) >= kSilenceLimit) {
      Remove(*connection);
      continue;
    }
    SetState(*connection, ClientConnection::Asking{now + kSilenceLimit});
    if (listener_state_.admission.addresses().MayTry(it.address, it.place, now)) {
      Review(*connection, *it.join, it.address, now);
    } else if (now >= it.until) {
      Refuse(*connection,
             {Denial::kTooManyTries, "too many wrong tries from this address; wait a little"}, now);
    } else {
      KeepWaiting(*connection, now);
      line_.push_back(std::move(it));
    }
  }
}

void ConnectionTable::KeepWaiting(ClientConnection& connection, Time now) {
  connection.link.Nudge();
  Flush(connection, now);
}

void ConnectionTable::Review(ClientConnection& connection, const wire::Join& join, const Ip& from,
                             Time now) {
  const std::expected<JoinRequest, Refusal> request =
      listener_state_.admission.Review(join, connection.handshake_hash, connection.address());
  if (!request && request.error().why == Denial::kPassword && !join.password().empty())
    listener_state_.admission.addresses().NoteFailure(from, now);
  if (!request) return Refuse(connection, request.error(), now);
  listener_.OnJoinRequest(connection, *request, now);
}

// All downloads together get a share of each slice, so that they cannot make a room late.
void ConnectionTable::FlushReliable(ClientConnection& connection, int at_least, Time now) {
  constexpr int kBulkPerSlice = 64;
  if (now >= bulk_renewed_at_ + kSlice) {
    // A worker with few rooms sleeps through most slices, and may use two at once.
    bulk_left_ = now >= bulk_renewed_at_ + 2 * kSlice ? 2 * kBulkPerSlice : kBulkPerSlice;
    bulk_renewed_at_ = now;
  }
  const bool may_burst = now >= yield_until_ && connection.fragments.Has(fragments_, now);
  const uint64_t before = connection.link.reliable().sends();
  connection.link.Flush(now, sink_,
                        std::clamp(may_burst ? bulk_left_ : 0, at_least, Connection::kBurst));
  const auto sent = static_cast<int>(connection.link.reliable().sends() - before);
  bulk_left_ -= sent;
  connection.fragments.Spend(fragments_, now, sent);
  connection.acks_owed = std::min(connection.acks_owed + sent, ReliableChannel::kWindow);
}

const Counters& ConnectionTable::Totals() {
  const DatagramSink::Totals socket = sink_.totals();
  counters_.drops[std::to_underlying(Drop::kReceiveBuffer)] = socket.overflowed;
  counters_.drops[std::to_underlying(Drop::kSendFailed)] = socket.unsent;
  return counters_;
}

void ConnectionTable::Advance(Time now) {
  // An id must not be used again before the listener has let go of it.
  assert(departures_.empty());
  while (!lobby_.empty() && (lobby_.size() > kMostInLobby || lobby_.begin()->first.first <= now))
    Remove(*lobby_.begin()->second);
  if (!line_.empty() && now >= next_move_) MoveLine(now);
  if (!handshakes_.waiting() || now < next_greetings_) return;
  // Early enough that the turn of the next slice always counts.
  next_greetings_ = now + kSlice * 3 / 4;
  const size_t most = now < yield_until_ ? 1 : HandshakeResponder::kGreetingsPerSlice;
  for (size_t i = 0; i < most && handshakes_.waiting(); ++i) {
    if (ClientConnection* connection = handshakes_.GreetNext(now))
      lobby_[{*connection->deadline(), connection->id}] = connection;
  }
}

Time ConnectionTable::NextDue() const {
  return std::min({lobby_.empty() ? Time::max() : lobby_.begin()->first.first,
                   handshakes_.waiting() ? next_greetings_ : Time::max(),
                   line_.empty() ? Time::max() : next_move_});
}

ClientConnection* ConnectionTable::FindAsking(uint32_t id, const Key& handshake_hash) const {
  ClientConnection* connection = ids_.Find(id);
  return connection != nullptr && connection->handshake_hash == handshake_hash &&
                 connection->Is<ClientConnection::Asking>()
             ? connection
             : nullptr;
}

void ConnectionTable::Open(ClientConnection& connection) {
  assert(connection.Is<ClientConnection::Asking>());
  SetState(connection, ClientConnection::Open());
}

std::unique_ptr<ClientConnection> ConnectionTable::MoveOut(ClientConnection& connection,
                                                           uint8_t worker) {
  assert(connection.Is<ClientConnection::Asking>());
  LeaveState(connection);
  return ids_.MoveOut(connection.id, worker);
}

void ConnectionTable::Close(ClientConnection& connection, GoodbyeReason reason,
                            const std::string& detail, Time now, const ServerContact* next) {
  if (connection.Is<ClientConnection::Closing>()) return;
  if (connection.open()) departures_.push_back({connection.id, "was dropped: " + detail});
  const auto goodbye = std::make_shared<wire::Goodbye>();
  goodbye->set_reason(static_cast<wire::Goodbye::Reason>(reason));
  goodbye->set_detail(detail);
  if (next != nullptr) next->Write(*goodbye->mutable_server());
  SetState(connection, ClientConnection::Closing{now + kLinger, goodbye});
  for (int copy = 0; copy < kGoodbyeCopies; ++copy)
    connection.link.Send(PacketType::kGoodbye, *goodbye, sink_);
}

void ConnectionTable::Refuse(ClientConnection& connection, const Refusal& refusal, Time now) {
  if (connection.Is<ClientConnection::Closing>()) return;
  counters_.Count(refusal.why);
  if (!connection.open()) {
    log_.Write(now, LogLevel::kInfo, "refused {address}: {reason}",
               {{"address", ToString(connection.address())}, {"reason", refusal.words}});
  }
  Close(connection, GoodbyeReasonFor(refusal.why), refusal.words, now);
}

void ConnectionTable::CloseAll(Time now, std::span<const ServerContact> others) {
  for (ClientConnection* connection : ids_.All()) {
    Close(*connection, GoodbyeReason::kStopping, "the server is stopping", now,
          others.empty() ? nullptr : &others[connection->id % others.size()]);
  }
}

void ConnectionTable::SetState(ClientConnection& connection, ClientConnection::State state) {
  LeaveState(connection);
  connection.state = std::move(state);
  if (const std::optional<Time> deadline = connection.deadline())
    lobby_[{*deadline, connection.id}] = &connection;
}

void ConnectionTable::LeaveState(ClientConnection& connection) {
  if (const auto* greeted = std::get_if<ClientConnection::Greeted>(&connection.state))
    handshakes_.Forget(*greeted);
  if (const std::optional<Time> deadline = connection.deadline())
    lobby_.erase({*deadline, connection.id});
}

void ConnectionTable::ReleaseOldId(ClientConnection& connection) {
  const uint32_t id = *std::exchange(connection.old_id, std::nullopt);
  ids_.ForgetOldId(id);
  listener_.ReturnId(id);
}

std::unique_ptr<ClientConnection> ConnectionTable::Remove(ClientConnection& connection) {
  if (connection.old_id) ReleaseOldId(connection);
  LeaveState(connection);
  return ids_.Free(connection.id);
}

}  // namespace statecraft
