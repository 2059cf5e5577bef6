#include "client/core/client.h"

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Reason = Ending::Reason;
using std::chrono::microseconds;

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
      uplink_(options_, wire_),
      messages_(std::make_unique<Messages>()) {
  wire_.set_faults(options_.faults);
}

Client::~Client() = default;

void Client::Update(Time now) {
  wire_.Advance(now,
                [this](std::span<uint8_t> datagram, Time arrived) { Deliver(datagram, arrived); });
  uplink_.Update(now);
  if (!joined() || ending()) return;
  scene_->clocks.Advance(DrawTime(now));
  SendInput(now);
}

Time Client::DrawTime(Time now) {
  auto& [real, drawn] = draw_time_;
  drawn = playhead_ ? drawn + FromSeconds(ToSeconds(now - real) * playhead_->speed) : now;
  real = now;
  return drawn;
}

void Client::SendInput(Time now) {
  if (!playing_since_) playing_since_ = now;
  // To the nearest frame, so that a caller whose ticks wobble still gets the same number each time.
  // A change of the controls does not wait for its frame: it goes up to one early.
  const int64_t due = (now - *playing_since_ + kStepDuration / 2) / kStepDuration + 1;
  while (inputs_.newest() < due + (controls_.changed() ? 1 : 0) && !ending()) {
    if (options_.before_frame) options_.before_frame(*this, inputs_.newest());
    inputs_.Add(controls_.TakeFrame());
  }
  while (const std::optional<Controls::Order> order = controls_.TakeCommand())
    Command(order->name, order->argument);
  if (!inputs_.due() || !uplink_.seated() || !scene_->epoch) return;
  wire::Input& input = messages_->input;
  input.set_epoch(*scene_->epoch);
  input.set_snapshot_step(replica().step());
  input.set_view_gap(clocks().gap());
  input.set_wants_shapes(inspecting_);
  input.set_wants_lateness(options_.asks_lateness);
  input.set_ping(inspecting_ && inputs_.newest() % 8 < kStepsPerSnapshot ? PingAt(now) : 0);
  input.set_loss_percent(RecentLossPercent());
  inputs_.Write(input);
  uplink_.SendInput(input, now);
}

uint32_t Client::RecentLossPercent() {
  constexpr uint64_t kSample = 16;
  const auto [arrived, sent] = uplink_.connection()->arrived_and_sent();
  if (sent >= counted_.second + kSample) {
    const double share =
        static_cast<double>(arrived - counted_.first) / static_cast<double>(sent - counted_.second);
    loss_ += (std::max(1 - share, 0.0) - loss_) / 4;
    counted_ = {arrived, sent};
  }
  return loss_ < 0.1 ? 0 : static_cast<uint32_t>(loss_ * 100);
}

void Client::Receive(std::span<uint8_t> datagram, Time now) {
  wire_.Receive(datagram, now,
                [this](std::span<uint8_t> bytes, Time arrived) { Deliver(bytes, arrived); });
}

void Client::Deliver(std::span<uint8_t> datagram, Time now) {
  if (const std::optional<Bytes> snapshot = uplink_.Receive(datagram, now))
    return OnSnapshot(*snapshot, now);
  while (const std::optional<std::string> bytes = uplink_.TakeMessage()) {
    wire::ServerMessage message;
    if (!Parse(AsBytes(*bytes), message) || !OnMessage(message, now))
      return Quit(Reason::kBadServer, "the server sent a message that was not expected");
    if (!next_scene_ || !uplink_.seated() ||
        (next_scene_->downloads && !next_scene_->downloads->done()))
      continue;
    scene_ = std::move(next_scene_);
    ++scenes_;
    if (options_.on_scene) options_.on_scene(*this);
  }
}

bool Client::OnMessage(wire::ServerMessage& message, Time now) {
  if (bulletin_.Take(message)) {
    if (message.has_answer() && !asked_.empty()) asked_.Pop();
    if (message.has_rooms()) Leave();
  } else if (!uplink_.seated()) {
    if (message.has_joined()) OnJoined(message.joined(), now);
    return message.has_joined();
  } else if (message.has_manifest() && !next_scene_) {
    OnManifest(message.manifest());
  } else if (message.has_asset() && next_scene_) {
    if (!next_scene_->downloads->Take(std::move(*message.mutable_asset())))
      Quit(Reason::kBadServer, "the server sent an asset that does not match its manifest");
  } else if (message.has_replay_frame() && joined()) {
    OnReplayFrame(message.replay_frame(), now);
  } else {
    return false;
  }
  return true;
}

void Client::OnJoined(const wire::Joined& joined, Time now) {
  uplink_.OnSeated(joined, now);
  player_id_ = Printable(joined.player_id().substr(0, kLongestName));
  manifests_ = 0;
  counted_ = {};
  next_scene_.reset();
  for (; !asked_.empty(); asked_.Pop())
    bulletin_.Add(CommandAnswer{asked_.front(), "the connection was lost before an answer came"});
  if (!scene_) return;
  scene_->epoch.reset();
  if (!joined.resumed())
    bulletin_.Add(ChatLine{.text = "your seat had gone, so you have joined anew"});
}

void Client::OnManifest(std::string_view manifest) {
  try {
    next_scene_ = std::make_unique<Scene>(manifest, manifests_++);
  } catch (const std::runtime_error& error) {
    return Quit(Reason::kBadServer, error.what());
  }
  if (options_.asset_cache.empty()) return;
  const std::vector<uint32_t>& missing =
      next_scene_->downloads.emplace(next_scene_->catalog.assets, options_.asset_cache).missing();
  wire::ClientMessage request;
  request.mutable_download()->mutable_assets()->Add(missing.begin(), missing.end());
  if (!missing.empty()) uplink_.SendReliably(request);
}

void Client::OnSnapshot(Bytes bytes, Time now) {
  wire::Snapshot& snapshot = messages_->snapshot;
  if (!Parse(bytes, snapshot))
    return Quit(Reason::kBadServer, "the server sent a malformed snapshot");
  if (snapshot.pong() != 0)
    round_trip_ = microseconds(std::max(static_cast<int32_t>(PingAt(now) - snapshot.pong()), 0));
  if (!joined() || snapshot.epoch() != scene_->epoch ||
      !Apply(snapshot.step(),
             {snapshot.records().data(), static_cast<size_t>(snapshot.records_size())}, now)) {
    return;
  }
  applied_frames_ = std::clamp(snapshot.applied_frame(), applied_frames_, inputs_.newest());
  inputs_.Acknowledge(applied_frames_);
  scene_->watched = snapshot.focus();
  scene_->carrier = snapshot.carrier();
  if (options_.asks_lateness) step_lateness_ = microseconds(snapshot.lateness());
  if (inspecting_) scene_->shapes.Set(snapshot.step(), ReadShapes(snapshot));
  if (options_.on_snapshot) options_.on_snapshot(*this, now);
}

void Client::OnReplayFrame(const wire::ReplayFrame& replay_frame, Time now) {
  constexpr float kFastest = 64;
  DrawTime(now);
  playhead_ = {replay_frame.speed() > 0 ? std::min(replay_frame.speed(), kFastest) : 0,
               replay_frame.last_step()};
  inputs_.Acknowledge(inputs_.newest());
  scene_->watched = replay_frame.focus();
  const bool fresh =
      Apply(replay_frame.step(),
            {replay_frame.records().data(), static_cast<size_t>(replay_frame.records_size())}, now);
  if (playhead_->speed == 0) scene_->clocks.CatchUp();
  if (fresh && options_.on_snapshot) options_.on_snapshot(*this, now);
}

bool Client::Apply(uint32_t step, Words records, Time now) {
  if (step <= replica().step()) return false;
  if (!scene_->replica.Apply(step, records)) {
    Quit(Reason::kBadServer, "the server sent an inconsistent snapshot, or too many entities");
    return false;
  }
  scene_->clocks.OnSnapshot(step, DrawTime(now));
  return true;
}

void Client::Say(std::string_view text) {
  wire::ClientMessage message;
  message.set_chat(std::string(text.substr(0, 2 * kLongestChat)));
  if (uplink_.seated()) uplink_.SendReliably(message);
}

void Client::Watch(bool backward) {
  wire::ClientMessage message;
  message.set_watch(backward ? -1 : 1);
  if (uplink_.seated()) uplink_.SendReliably(message);
}

void Client::Command(std::string_view name, std::string_view argument) {
  wire::ClientMessage message;
  message.mutable_command()->set_name(std::string(name.substr(0, 4 * kLongestName)));
  message.mutable_command()->set_argument(std::string(argument.substr(0, 4 * kLongestName)));
  const std::string shown = Printable(name.substr(0, kLongestName));
  if (!uplink_.seated())
    return bulletin_.Add(CommandAnswer{shown, "there is no connection to a room"});
  asked_.Push(shown);
  uplink_.SendReliably(message);
}

std::optional<std::pair<size_t, size_t>> Client::download_progress() const {
  if (!next_scene_ || !next_scene_->downloads || !uplink_.seated()) return std::nullopt;
  const Downloads& downloads = *next_scene_->downloads;
  const size_t all = downloads.missing_bytes();
  return std::pair(
      std::min(downloads.taken_bytes() + uplink_.connection()->reliable().partial_bytes(), all),
      all);
}

uint32_t Client::focus() const {
  const RemoteEntity* own = replica().own();
  return own != nullptr ? own->id : scene_->watched;
}

LinkFigures Client::figures() const {
  LinkFigures figures{round_trip_, wire_.bytes_down(), wire_.bytes_up()};
  if (const Connection* connection = uplink_.connection())
    std::tie(figures.arrived, figures.sent) = connection->arrived_and_sent();
  return figures;
}

}  // namespace statecraft
