#include "client/core/uplink.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/player_key.h"

namespace statecraft {
namespace {

using Reason = Ending::Reason;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr int kGoodbyeCopies = 3;
constexpr int kMostRedirections = 4;
constexpr size_t kMostServers = 8;
// For a server that says nothing at all, when there is another to try.
constexpr milliseconds kPatienceWithOne{1500};
// A fleet may name a dead server for some seconds.
constexpr seconds kFleetConnectLimit{15};

Reason ReasonOf(wire::Goodbye::Reason reason) {
  switch (reason) {
    case wire::Goodbye::FULL:
      return Reason::kFull;
    case wire::Goodbye::STOPPING:
      return Reason::kServerStopped;
    case wire::Goodbye::TIMED_OUT:
      return Reason::kTimedOut;
    case wire::Goodbye::KICKED:
      return Reason::kKicked;
    default:
      return Reason::kRefused;
  }
}

}  // namespace

void Uplink::Update(Time now) {
  if (!patient_since_) patient_since_ = now;
  if (ending_ || TimeOut(now)) return;
  const bool silent = connection_ && connection_->Silence(now) >= kRedialAfter;
  if (!handshake_ && now >= dial_after_ && (!connection_ || (silent && attempt_ > 0))) DialNext();
  if (handshake_) {
    const Duration trying = handshake_->Update(now, sink_);
    const bool has_others = servers_.size() > 1 || redirected_;
    if (has_others && trying >= (handshake_->answered() ? kConnectLimit : kPatienceWithOne))
      DialNext();
  }
  if (!connection_) return;
  if (now >= sent_at_ + milliseconds(200)) connection_->Nudge();
  if (connection_->Flush(now, sink_) > 0) sent_at_ = now;
}

bool Uplink::TimeOut(Time now) {
  const Duration waited = now - *patient_since_;
  if (attempt_ > 0 ? waited >= grace_ : connection_ && connection_->Silence(now) >= kSilenceLimit) {
    Quit(Reason::kTimedOut, Format("timed out: the server has been silent for {:.0f} s",
                                   ToSeconds(attempt_ > 0 ? grace_ : kSilenceLimit)));
  } else if (attempt_ == 0 && !connection_ &&
             waited >= (ever_redirected_ ? kFleetConnectLimit : kConnectLimit)) {
    Quit(Reason::kUnreachable,
         ever_redirected_ ? "no answer from the server that the fleet sent this client on to"
                          : Format("no answer in {} s; is the server running, and its port open?",
                                   kConnectLimit.count()));
  }
  return ending_.has_value();
}

void Uplink::Dial(const Target& target, bool redirected) {
  target_ = target;
  redirected_ = redirected;
  if (target) sink_.SetWebUrl(target->route, target->web_url);
  handshake_ = std::make_unique<HandshakeInitiator>(target ? target->route : Route());
}

void Uplink::DialNext() {
  redirections_ = 0;
  Dial(servers_[next_server_++ % servers_.size()], false);
}

void Uplink::HangUp() {
  // Answering a goodbye lets the server forget this client at once.
  connection_->Send(PacketType::kGoodbye, wire::Goodbye(), sink_);
  connection_.reset();
  seated_ = false;
}

std::optional<Bytes> Uplink::Receive(std::span<uint8_t> datagram, Time now) {
  using Type = Connection::Arrival::Type;
  if (ending_ || datagram.empty()) return std::nullopt;
  if (static_cast<PacketType>(datagram[0]) < PacketType::kPlay) {
    if (handshake_) OnGreeting(datagram, now);
    return std::nullopt;
  }
  const Connection::Arrival arrival =
      connection_ ? connection_->Receive(datagram, now) : Connection::Arrival();
  if (arrival.type == Type::kRejected) return std::nullopt;
  handshake_.reset();
  if (seated_) {
    patient_since_ = now;
    next_server_ = 0;
  }
  if (arrival.type == Type::kViolation)
    Quit(Reason::kBadServer, "the server broke the protocol, or sent a message over 16 MiB");
  if (arrival.type == Type::kGoodbye) OnGoodbye(arrival.message, now);
  if (wire::Path path; arrival.type == Type::kPath && Parse(arrival.message, path)) {
    wire::Path answer;
    answer.set_secret(path.secret());
    connection_->Send(PacketType::kPath, answer, sink_);
  }
  return arrival.type == Type::kPlay && seated_ ? std::optional(arrival.message) : std::nullopt;
}

std::optional<std::string> Uplink::TakeMessage() {
  return connection_ && !ending_ ? connection_->TakeMessage() : std::nullopt;
}

void Uplink::OnGreeting(Bytes datagram, Time now) {
  const HandshakeInitiator::Outcome outcome = handshake_->Receive(datagram, now, sink_);
  if (std::holds_alternative<std::monostate>(outcome)) return;
  std::optional<Ending> fault;
  const auto* welcome = std::get_if<HandshakeInitiator::Welcomed>(&outcome);
  if (const auto* wrong = std::get_if<HandshakeInitiator::WrongVersion>(&outcome)) {
    fault = {Reason::kWrongVersion,
             Format("the server speaks protocol version {}, and this client version {}",
                    wrong->server_version, kProtocolVersion)};
  } else if (const auto* refused = std::get_if<HandshakeInitiator::Refused>(&outcome)) {
    fault = {Reason::kRefused, refused->why};
  } else if (auto why = CheckKey(welcome->handshake.server_key)) {
    fault = {Reason::kWrongKey, std::move(*why)};
  }
  handshake_.reset();
  if (fault) {
    // Anybody on the way could have made that up, so it does not cost a player their seat.
    dial_after_ = now + seconds(1);
    if (attempt_ == 0) Quit(fault->reason, fault->message);
    return;
  }
  connection_ = Connection::ToServer(welcome->handshake, welcome->connection_id,
                                     target_ ? target_->route : Route(), now);
  seated_ = false;
  SendJoin(welcome->handshake.hash);
  connection_->Flush(now, sink_);
}

std::optional<std::string> Uplink::CheckKey(const Key& key) {
  const std::optional<Key> expected = target_               ? target_->key
                                      : options_.server_key ? options_.server_key
                                                            : named_servers_key_;
  if (expected) {
    if (key == *expected) return std::nullopt;
    return Format(
        "the server's key is {}, and not the one that was expected, so this may be an impostor",
        ToHex(key));
  }
  std::optional<std::string> why = options_.check_key ? options_.check_key(key) : std::nullopt;
  if (!why) named_servers_key_ = key;
  return why;
}

void Uplink::SendJoin(const Key& handshake_hash) {
  wire::ClientMessage message;
  wire::Join& join = *message.mutable_join();
  // Cut to just enough for the server to refuse with its own words.
  const auto cut = [](const std::string& text) { return text.substr(0, 4 * kLongestName); };
  join.set_name(cut(options_.name));
  join.set_room(attempt_ > 0 && !invite_.empty() ? "" : cut(room_));
  join.set_invite(cut(invite_));
  join.set_make_private(options_.make_private && attempt_ == 0);
  join.set_spectate(options_.spectate);
  join.set_list_rooms(options_.lists_rooms);
  join.set_wants_roster(options_.wants_roster);
  const Proof proof = ProvePlayer(player_key_, handshake_hash);
  join.set_key(proof.key);
  join.set_signature(proof.signature);
  join.set_password(options_.password.substr(0, kLargestClientMessage / 2));
  join.set_token(options_.token.substr(0, kLargestClientMessage / 3));
  join.set_session(session_);
  join.set_attempt(attempt_ > 0 ? attempt_++ : 0);
  join.set_redirected(redirected_);
  connection_->SendReliably(message);
}

void Uplink::OnSeated(const wire::Joined& joined, Time now) {
  constexpr uint32_t kLongestGrace = 3600;
  seated_ = true;
  attempt_ = std::max(attempt_, 1U);
  patient_since_ = now;
  grace_ = seconds(std::clamp(joined.grace_seconds(), 1U, kLongestGrace));
  connection_->set_id(joined.connection_id());
  room_ = Printable(joined.room().substr(0, kLongestName));
  invite_ = Printable(joined.invite().substr(0, kLongestName));
  servers_ = {target_};
  next_server_ = 0;
  for (const wire::Server& other : joined.others()) {
    const std::optional<ServerContact> contact = ServerContact::Read(other);
    if (contact && servers_.size() < kMostServers) servers_.emplace_back(contact);
  }
  if (target_) servers_.emplace_back();
}

void Uplink::OnGoodbye(Bytes bytes, Time now) {
  wire::Goodbye goodbye;
  const bool readable = Parse(bytes, goodbye);
  const std::optional<ServerContact> next = ServerContact::Read(goodbye.server());
  const bool redirects =
      goodbye.reason() == wire::Goodbye::REDIRECTED && next && ++redirections_ <= kMostRedirections;
  if (goodbye.reason() == wire::Goodbye::STOPPING && next && servers_.size() <= kMostServers)
    servers_.insert(servers_.begin() + 1, next);
  const bool may_pass = goodbye.reason() == wire::Goodbye::UNAVAILABLE ||
                        (goodbye.reason() == wire::Goodbye::STOPPING && servers_.size() > 1);
  if (redirects) {
    HangUp();
    ever_redirected_ = true;
    Dial(next, true);
  } else if (may_pass && attempt_ > 0) {
    // The first in the list is the one that has just let go.
    if (seated_) next_server_ = 1;
    dial_after_ = seated_ ? now : now + milliseconds(500);
    HangUp();
  } else {
    Quit(ReasonOf(goodbye.reason()), readable && !goodbye.detail().empty()
                                         ? Printable(goodbye.detail())
                                         : "the server ended the connection");
  }
}

void Uplink::SendInput(const Message& input, Time now) {
  connection_->Send(PacketType::kPlay, input, sink_);
  sent_at_ = now;
}

void Uplink::Quit(Reason reason, std::string message) {
  if (ending_) return;
  ending_ = {reason, std::move(message)};
  const int copies = !connection_ ? 0 : reason == Reason::kLeft ? kGoodbyeCopies : 1;
  for (int copy = 0; copy < copies; ++copy)
    connection_->Send(PacketType::kGoodbye, wire::Goodbye(), sink_);
}

}  // namespace statecraft
