#include "client/core/client.h"

#include <fmt/core.h>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Reason = Ending::Reason;

constexpr std::chrono::milliseconds kHelloPeriod{200};
constexpr size_t kLongestCookie = 64;
constexpr int kGoodbyeCopies = 3;

Reason ReasonOf(wire::Goodbye::Reason reason) {
  switch (reason) {
    case wire::Goodbye::FULL:
      return Reason::kFull;
    case wire::Goodbye::STOPPING:
      return Reason::kServerStopped;
    case wire::Goodbye::TIMED_OUT:
      return Reason::kTimedOut;
    default:
      return Reason::kRefused;
  }
}

}  // namespace

struct Client::Greeting {
  uint32_t id = RandomWord();
  NoiseInitiator noise{kNoisePrologue, KeyPair::Generate()};
  std::string cookie;
  std::optional<Time> began;
  Time sent_at;
};

// Reused, so that play allocates little.
struct Client::Messages {
  wire::Input input;
  wire::Snapshot snapshot;
};

Client::Client(ClientOptions options, DatagramSink& sink)
    : options_(std::move(options)),
      sink_(sink),
      greeting_(std::make_unique<Greeting>()),
      messages_(std::make_unique<Messages>()) {}

Client::~Client() = default;

void Client::Update(Time now) {
  if (ending_) return;
  if (!connection_) {
    if (!greeting_->began) greeting_->began = now;
    if (now - *greeting_->began >= kConnectLimit) {
      return Quit(Reason::kUnreachable,
                  fmt::format("no answer in {} s; is the server running, and its UDP port open?",
                              kConnectLimit.count()));
    }
    if (now == *greeting_->began || now - greeting_->sent_at >= kHelloPeriod) SendHello(now);
    return;
  }
  if (connection_->TimedOut(now)) {
    return Quit(Reason::kTimedOut, fmt::format("timed out: the server has been silent for {} s",
                                               kSilenceLimit.count()));
  }
  clocks_.Advance(now);
  connection_->Flush(now, sink_);
  if (joined()) SendInput(now);
}

void Client::SendInput(Time now) {
  if (!playing_since_) playing_since_ = now;
  // To the nearest frame, so that a caller whose ticks wobble still gets the same number each time.
  const int64_t due = (now - *playing_since_ + kStepDuration / 2) / kStepDuration + 1;
  while (inputs_.newest() < due && !ending_) {
    if (options_.before_frame) options_.before_frame(*this, inputs_.newest());
    inputs_.Add(controls_.TakeFrame());
  }
  if (!inputs_.due() || ending_) return;
  wire::Input& input = messages_->input;
  input.set_epoch(catalog_->epoch);
  input.set_snapshot_step(replica_->step());
  input.set_view_gap(clocks_.gap());
  inputs_.Write(input);
  connection_->Send(PacketType::kPlay, input, sink_);
}

void Client::SendHello(Time now) {
  wire::Hello hello;
  hello.set_version(kProtocolVersion);
  hello.set_noise(greeting_->noise.message());
  hello.set_cookie(greeting_->cookie);
  hello.mutable_padding()->resize(kSmallestHello - hello.ByteSizeLong());
  sink_.Send(
      {}, WriteClear(PacketType::kHello, greeting_->id, hello.SerializeAsString(), sink_.Buffer()));
  greeting_->sent_at = now;
}

void Client::Receive(std::span<uint8_t> datagram, Time now) {
  if (ending_ || datagram.empty()) return;
  const auto type = static_cast<PacketType>(datagram[0]);
  if (connection_) {
    if (type >= PacketType::kPlay) OnSealed(datagram, now);
  } else if (type == PacketType::kChallenge) {
    OnChallenge(datagram.subspan(1), now);
  } else if (type == PacketType::kWelcome) {
    OnWelcome(datagram.subspan(1), now);
  }
}

void Client::OnChallenge(Bytes body, Time now) {
  wire::Challenge challenge;
  if (!Parse(body, challenge) || challenge.hello_id() != greeting_->id) return;
  if (challenge.version() != kProtocolVersion) {
    return Quit(Reason::kWrongVersion,
                fmt::format("the server speaks protocol version {}, and this client version {}",
                            challenge.version(), kProtocolVersion));
  }
  if (challenge.cookie() == greeting_->cookie || challenge.cookie().size() > kLongestCookie) return;
  greeting_->cookie = challenge.cookie();
  SendHello(now);
}

void Client::OnWelcome(Bytes body, Time now) {
  const std::optional<Handshake> handshake = greeting_->noise.Finish(AsText(body));
  wire::Welcome welcome;
  if (!handshake || !Parse(AsBytes(handshake->payload), welcome)) return;
  greeting_.reset();
  connection_ = Connection::ToServer(*handshake, welcome.connection_id(), now);
  if (options_.check_key) {
    if (auto why = options_.check_key(handshake->server_key))
      return Quit(Reason::kWrongKey, std::move(*why));
  }
  wire::ClientMessage message;
  // Just enough for the server to refuse with its own words.
  message.mutable_join()->set_name(options_.name.substr(0, 4 * kLongestName));
  message.mutable_join()->set_room(options_.room.substr(0, 4 * kLongestName));
  connection_->SendReliably(message);
  connection_->Flush(now, sink_);
}

void Client::OnSealed(std::span<uint8_t> datagram, Time now) {
  using Type = Connection::Arrival::Type;
  const Connection::Arrival arrival = connection_->Receive(datagram, now);
  switch (arrival.type) {
    case Type::kRejected:
      return;
    case Type::kViolation:
      return Quit(Reason::kBadServer, "the server broke the protocol");
    case Type::kPlay:
      return OnSnapshot(arrival.message, now);
    case Type::kGoodbye:
      return OnGoodbye(arrival.message);
    case Type::kReliable:
      while (const std::optional<std::string> message = connection_->TakeMessage()) {
        if (!ending_) OnMessage(*message);
      }
      return;
  }
}

void Client::OnMessage(const std::string& bytes) {
  wire::ServerMessage message;
  if (!Parse(AsBytes(bytes), message) || joined() ||
      message.has_manifest() == (catalog_ != nullptr)) {
    return Quit(Reason::kBadServer, "the server sent a message that was not expected");
  }
  if (message.has_manifest()) {
    try {
      catalog_ = std::make_unique<const Catalog>(Catalog::Decode(message.manifest()));
    } catch (const std::runtime_error& error) {
      Quit(Reason::kBadServer, error.what());
    }
  } else if (message.has_joined()) {
    connection_->set_id(message.joined().connection_id());
    room_ = Printable(message.joined().room());
    replica_.emplace(*catalog_);
    if (options_.on_joined) options_.on_joined(*this);
  }
}

void Client::OnSnapshot(Bytes bytes, Time now) {
  wire::Snapshot& snapshot = messages_->snapshot;
  if (!Parse(bytes, snapshot))
    return Quit(Reason::kBadServer, "the server sent a malformed snapshot");
  if (!joined() || snapshot.epoch() != catalog_->epoch || snapshot.step() <= replica_->step())
    return;
  if (!replica_->Apply(snapshot.step(),
                       {snapshot.records().data(), static_cast<size_t>(snapshot.records_size())})) {
    return Quit(Reason::kBadServer, "the server sent an inconsistent snapshot");
  }
  applied_frames_ = std::clamp(snapshot.applied_frame(), applied_frames_, inputs_.newest());
  inputs_.Acknowledge(applied_frames_);
  clocks_.OnSnapshot(snapshot.step(), now);
  if (options_.on_snapshot) options_.on_snapshot(*this, now);
}

void Client::OnGoodbye(Bytes bytes) {
  wire::Goodbye goodbye;
  const bool readable = Parse(bytes, goodbye) && !goodbye.detail().empty();
  // Answering lets the server forget this client at once.
  Quit(ReasonOf(goodbye.reason()),
       readable ? Printable(goodbye.detail()) : "the server ended the connection");
}

void Client::Leave() {
  if (!ending_) Quit(Reason::kLeft, "left");
}

void Client::Quit(Reason reason, std::string message) {
  ending_ = {reason, std::move(message)};
  const int copies = !connection_ ? 0 : reason == Reason::kLeft ? kGoodbyeCopies : 1;
  for (int copy = 0; copy < copies; ++copy)
    connection_->Send(PacketType::kGoodbye, wire::Goodbye(), sink_);
}

}  // namespace statecraft
