#include "client/core/client.h"

#include <fmt/core.h>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Reason = Ending::Reason;
using std::chrono::microseconds;

constexpr int kGoodbyeCopies = 3;
constexpr size_t kMostChatLines = 256;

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

// Never 0. It wraps every 71 minutes, which a difference survives.
uint32_t PingAt(Time now) {
  return static_cast<uint32_t>(now.time_since_epoch() / microseconds(1)) | 1;
}

std::vector<Shape> ReadShapes(const wire::Snapshot& snapshot) {
  std::vector<Shape> shapes;
  for (int at = 0; at + Shape::kWords <= snapshot.shapes_size(); at += Shape::kWords) {
    if (snapshot.shapes(at) < 0 ||
        snapshot.shapes(at) > static_cast<int>(Shape::Type::kBlockedProbe))
      continue;
    Shape& shape = shapes.emplace_back(Shape{static_cast<Shape::Type>(snapshot.shapes(at)),
                                             static_cast<uint32_t>(snapshot.shapes(at + 1))});
    for (int i = 0; i < 4; ++i)
      shape.numbers[i] = static_cast<float>(snapshot.shapes(at + 2 + i)) / Shape::kUnitsPerMetre;
  }
  return shapes;
}

}  // namespace

// Reused, so that play allocates little.
struct Client::Messages {
  wire::Input input;
  wire::Snapshot snapshot;
};

Client::Client(ClientOptions options, DatagramSink& sink)
    : options_(std::move(options)),
      wire_(sink),
      greeter_(std::make_unique<Greeter>()),
      messages_(std::make_unique<Messages>()) {
  wire_.set_faults(options_.faults);
}

Client::~Client() = default;

void Client::Update(Time now) {
  wire_.Advance(now,
                [this](std::span<uint8_t> datagram, Time arrived) { Deliver(datagram, arrived); });
  if (ending_) return;
  if (!connection_) {
    if (greeter_->Update(now, wire_) < kConnectLimit) return;
    return Quit(Reason::kUnreachable,
                fmt::format("no answer in {} s; is the server running, and its UDP port open?",
                            kConnectLimit.count()));
  }
  if (connection_->TimedOut(now)) {
    return Quit(Reason::kTimedOut, fmt::format("timed out: the server has been silent for {} s",
                                               kSilenceLimit.count()));
  }
  clocks_.Advance(now);
  connection_->Flush(now, wire_);
  if (joined()) SendInput(now);
}

void Client::SendInput(Time now) {
  if (!playing_since_) playing_since_ = now;
  // To the nearest frame, so that a caller whose ticks wobble still gets the same number each time.
  // A change of the controls does not wait for its frame: it goes up to one early.
  const int64_t due = (now - *playing_since_ + kStepDuration / 2) / kStepDuration + 1;
  while (inputs_.newest() < due + (controls_.changed() ? 1 : 0) && !ending_) {
    if (options_.before_frame) options_.before_frame(*this, inputs_.newest());
    inputs_.Add(controls_.TakeFrame());
  }
  if (!inputs_.due() || ending_) return;
  wire::Input& input = messages_->input;
  input.set_epoch(catalog_->epoch);
  input.set_snapshot_step(replica_->step());
  input.set_view_gap(clocks_.gap());
  input.set_wants_shapes(inspecting_);
  input.set_wants_lateness(options_.asks_lateness);
  input.set_ping(inspecting_ && inputs_.newest() % 8 < kStepsPerSnapshot ? PingAt(now) : 0);
  inputs_.Write(input);
  connection_->Send(PacketType::kPlay, input, wire_);
}

void Client::Receive(std::span<uint8_t> datagram, Time now) {
  wire_.Receive(datagram, now,
                [this](std::span<uint8_t> bytes, Time arrived) { Deliver(bytes, arrived); });
}

void Client::Deliver(std::span<uint8_t> datagram, Time now) {
  if (ending_ || datagram.empty()) return;
  if (connection_) {
    if (static_cast<PacketType>(datagram[0]) >= PacketType::kPlay) OnSealed(datagram, now);
    return;
  }
  const Greeter::Outcome outcome = greeter_->Receive(datagram, now, wire_);
  if (const auto* welcome = std::get_if<Greeter::Welcomed>(&outcome)) OnWelcome(*welcome, now);
  if (const auto* wrong = std::get_if<Greeter::WrongVersion>(&outcome)) {
    Quit(Reason::kWrongVersion,
         fmt::format("the server speaks protocol version {}, and this client version {}",
                     wrong->server_version, kProtocolVersion));
  }
}

void Client::OnWelcome(const Greeter::Welcomed& welcome, Time now) {
  greeter_.reset();
  connection_ = Connection::ToServer(welcome.handshake, welcome.connection_id, now);
  if (options_.check_key) {
    if (auto why = options_.check_key(welcome.handshake.server_key))
      return Quit(Reason::kWrongKey, std::move(*why));
  }
  wire::ClientMessage message;
  // Cut to just enough for the server to refuse with its own words.
  message.mutable_join()->set_name(options_.name.substr(0, 4 * kLongestName));
  message.mutable_join()->set_room(options_.room.substr(0, 4 * kLongestName));
  message.mutable_join()->set_spectate(options_.spectate);
  connection_->SendReliably(message);
  connection_->Flush(now, wire_);
}

void Client::OnSealed(std::span<uint8_t> datagram, Time now) {
  using Type = Connection::Arrival::Type;
  const Connection::Arrival arrival = connection_->Receive(datagram, now);
  if (arrival.type == Type::kViolation)
    Quit(Reason::kBadServer, "the server broke the protocol, or sent a message over 16 MiB");
  if (arrival.type == Type::kPlay) OnSnapshot(arrival.message, now);
  if (arrival.type == Type::kGoodbye) OnGoodbye(arrival.message);
  while (const std::optional<std::string> bytes =
             ending_ ? std::nullopt : connection_->TakeMessage()) {
    wire::ServerMessage message;
    if (!Parse(AsBytes(*bytes), message) || !OnMessage(message)) {
      return Quit(Reason::kBadServer, "the server sent a message that was not expected");
    }
    if (!seated_ || joined() || (downloads_ && !downloads_->done())) continue;
    replica_.emplace(*catalog_);
    if (options_.on_joined) options_.on_joined(*this);
  }
}

bool Client::OnMessage(wire::ServerMessage& message) {
  if (message.has_manifest() && !catalog_) {
    try {
      catalog_ = std::make_unique<const Catalog>(Catalog::Decode(message.manifest()));
    } catch (const std::runtime_error& error) {
      Quit(Reason::kBadServer, error.what());
    }
  } else if (message.has_joined() && catalog_ && !seated_) {
    seated_ = true;
    connection_->set_id(message.joined().connection_id());
    room_ = Printable(message.joined().room().substr(0, kLongestName));
    if (options_.asset_cache.empty()) return true;
    const std::vector<uint32_t>& missing =
        downloads_.emplace(catalog_->assets, options_.asset_cache).missing();
    wire::ClientMessage request;
    request.mutable_download()->mutable_assets()->Add(missing.begin(), missing.end());
    connection_->SendReliably(request);
  } else if (message.has_asset() && downloads_) {
    if (!downloads_->Take(std::move(*message.mutable_asset()))) {
      Quit(Reason::kBadServer, "the server sent an asset that does not match its manifest");
    }
  } else if (message.has_chat()) {
    if (chat_.size() == kMostChatLines) chat_.Pop();
    chat_.Push({Printable(message.chat().name().substr(0, kLongestName)),
                Printable(message.chat().text().substr(0, kLongestChat))});
  } else {
    return false;
  }
  return true;
}

void Client::OnSnapshot(Bytes bytes, Time now) {
  wire::Snapshot& snapshot = messages_->snapshot;
  if (!Parse(bytes, snapshot))
    return Quit(Reason::kBadServer, "the server sent a malformed snapshot");
  if (snapshot.pong() != 0)
    round_trip_ = microseconds(std::max(static_cast<int32_t>(PingAt(now) - snapshot.pong()), 0));
  if (!joined() || snapshot.epoch() != catalog_->epoch || snapshot.step() <= replica_->step())
    return;
  if (!replica_->Apply(snapshot.step(),
                       {snapshot.records().data(), static_cast<size_t>(snapshot.records_size())})) {
    return Quit(Reason::kBadServer,
                "the server sent an inconsistent snapshot, or too many entities");
  }
  applied_frames_ = std::clamp(snapshot.applied_frame(), applied_frames_, inputs_.newest());
  inputs_.Acknowledge(applied_frames_);
  clocks_.OnSnapshot(snapshot.step(), now);
  watched_ = snapshot.focus();
  carrier_ = snapshot.carrier();
  if (options_.asks_lateness) step_lateness_ = microseconds(snapshot.lateness());
  if (inspecting_) shapes_.Set(snapshot.step(), ReadShapes(snapshot));
  if (options_.on_snapshot) options_.on_snapshot(*this, now);
}

void Client::OnGoodbye(Bytes bytes) {
  wire::Goodbye goodbye;
  const bool readable = Parse(bytes, goodbye) && !goodbye.detail().empty();
  // Answering lets the server forget this client at once.
  Quit(ReasonOf(goodbye.reason()),
       readable ? Printable(goodbye.detail()) : "the server ended the connection");
}

void Client::Quit(Reason reason, std::string message) {
  if (ending_) return;
  ending_ = {reason, std::move(message)};
  // Nobody may be left to let a delayed goodbye through.
  wire_.set_faults({});
  const int copies = !connection_ ? 0 : reason == Reason::kLeft ? kGoodbyeCopies : 1;
  for (int copy = 0; copy < copies; ++copy)
    connection_->Send(PacketType::kGoodbye, wire::Goodbye(), wire_);
}

void Client::Say(std::string_view text) {
  wire::ClientMessage message;
  message.set_chat(std::string(text.substr(0, 2 * kLongestChat)));
  if (joined() && !ending_) connection_->SendReliably(message);
}

void Client::Watch(bool backward) {
  wire::ClientMessage message;
  message.set_watch(backward ? -1 : 1);
  if (joined() && !ending_) connection_->SendReliably(message);
}

std::optional<ChatLine> Client::TakeChat() {
  if (chat_.empty()) return std::nullopt;
  ChatLine line = std::move(chat_.front());
  chat_.Pop();
  return line;
}

std::optional<std::pair<size_t, size_t>> Client::download_progress() const {
  if (!downloads_ || downloads_->done()) return std::nullopt;
  const size_t all = downloads_->missing_bytes();
  return std::pair(
      std::min(downloads_->taken_bytes() + connection_->reliable().partial_bytes(), all), all);
}

uint32_t Client::focus() const {
  const RemoteEntity* own = replica_->own();
  return own != nullptr ? own->id : watched_;
}

LinkFigures Client::figures() const {
  LinkFigures figures{round_trip_, wire_.bytes_down(), wire_.bytes_up()};
  if (connection_) std::tie(figures.arrived, figures.sent) = connection_->arrived_and_sent();
  return figures;
}

}  // namespace statecraft
