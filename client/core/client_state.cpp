#include "client/core/client_state.h"

#include "client/core/bulletin_reader.h"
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

Client::State::State(Client& owner, ClientOptions its_options, DatagramSink& sink,
                     AssetStore* its_store)
    : client(owner),
      options(std::move(its_options)),
      store(its_store),
      conditioner(sink),
      uplink(options, conditioner) {
  conditioner.set_faults(options.faults);
}

void Client::State::Update(Time now) {
  conditioner.Advance(
      now, [this](std::span<uint8_t> datagram, Time arrived) { Deliver(datagram, arrived); });
  uplink.Update(now);
  if (!client.joined() || client.ending()) return;
  scene->clocks.Advance(DrawTime(now));
  SendInput(now);
}

Time Client::State::DrawTime(Time now) {
  auto& [real, drawn] = draw_time;
  drawn = playhead ? drawn + FromSeconds(ToSeconds(now - real) * playhead->speed) : now;
  real = now;
  return drawn;
}

void Client::State::SendInput(Time now) {
  if (!playing_since) playing_since = now;
  // To the nearest frame, so that a caller whose ticks wobble still gets the same number each time.
  // A change of the controls does not wait for its frame: it goes up to one early.
  const Duration elapsed = now - *playing_since;
  frame_clock.Advance(ToSeconds(elapsed) * kStepsPerSecond);
  const Duration played =
      elapsed + FromSeconds(frame_clock.shift() / kStepsPerSecond) + kStepDuration / 2;
  const int64_t due = played / kStepDuration + 1;
  while (inputs.newest() < due + (controls.changed() ? 1 : 0) && !client.ending()) {
    if (options.before_frame) options.before_frame(client, inputs.newest());
    inputs.Add(controls.TakeFrame());
    frame_clock.OnFrame(inputs.newest());
  }
  Predictor* predictor = scene->predictor.get();
  if (predictor != nullptr)
    predictor->Advance(inputs.frames(), ToSeconds(played) / ToSeconds(kStepDuration),
                       scene->clocks.own());
  while (const std::optional<Controls::Order> order = controls.TakeCommand())
    client.Command(order->name, order->argument);
  if (!inputs.due() || !uplink.seated() || !scene->epoch) return;
  input.set_epoch(*scene->epoch);
  input.set_snapshot_step(client.replica().step());
  const Predictor::Shown* shown = predictor != nullptr ? predictor->shown() : nullptr;
  input.set_view_gap(shown != nullptr ? std::lround(std::clamp(
                                            shown->step - client.clocks().others(), 0.0, 1000.0))
                                      : client.clocks().gap());
  input.set_predicts(predictor != nullptr);
  input.set_wants_shapes(inspecting);
  input.set_wants_lateness(options.asks_lateness);
  input.set_ping(inspecting && inputs.newest() % 8 < kStepsPerSnapshot ? PingAt(now) : 0);
  input.set_loss_percent(RecentLossPercent());
  inputs.Write(input);
  uplink.SendInput(input, now);
}

uint32_t Client::State::RecentLossPercent() {
  constexpr uint64_t kSample = 16;
  const auto [arrived, sent] = uplink.connection()->arrived_and_sent();
  if (sent >= counted.second + kSample) {
    const double share =
        static_cast<double>(arrived - counted.first) / static_cast<double>(sent - counted.second);
    loss += (std::max(1 - share, 0.0) - loss) / 4;
    counted = {arrived, sent};
  }
  return loss < 0.1 ? 0 : static_cast<uint32_t>(loss * 100);
}

void Client::State::Receive(std::span<uint8_t> datagram, Time now) {
  conditioner.Receive(datagram, now,
                      [this](std::span<uint8_t> bytes, Time arrived) { Deliver(bytes, arrived); });
}

void Client::State::Deliver(std::span<uint8_t> datagram, Time now) {
  if (const std::optional<Bytes> bytes = uplink.Receive(datagram, now))
    return OnSnapshot(*bytes, now);
  while (const std::optional<std::string> bytes = uplink.TakeMessage()) {
    wire::ServerMessage message;
    if (!Parse(AsBytes(*bytes), message) || !OnMessage(message, now))
      return client.Quit(Reason::kBadServer, "the server sent a message that was not expected");
    if (!next_scene || !uplink.seated() ||
        (next_scene->downloads && !next_scene->downloads->done()))
      continue;
    scene = std::move(next_scene);
    ++scenes;
    if (options.on_scene) options.on_scene(client);
  }
}

bool Client::State::OnMessage(wire::ServerMessage& message, Time now) {
  if (ReadIntoBulletin(message, bulletin)) {
    if (message.has_answer() && !asked.empty()) asked.Pop();
    if (message.has_rooms()) client.Leave();
  } else if (!uplink.seated()) {
    if (message.has_joined()) OnJoined(message.joined(), now);
    return message.has_joined();
  } else if (message.has_manifest() && !next_scene) {
    OnManifest(message.manifest());
  } else if (message.has_asset() && next_scene) {
    if (!next_scene->downloads->Take(std::move(*message.mutable_asset())))
      client.Quit(Reason::kBadServer, "the server sent an asset that does not match its manifest");
  } else if (message.has_replay_frame() && client.joined()) {
    OnReplayFrame(message.replay_frame(), now);
  } else {
    return false;
  }
  return true;
}

void Client::State::OnJoined(const wire::Joined& seat, Time now) {
  uplink.OnSeated(seat, now);
  player_id = Printable(seat.player_id().substr(0, kLongestName));
  manifests = 0;
  counted = {0, 0};
  next_scene.reset();
  for (; !asked.empty(); asked.Pop())
    bulletin.Add(CommandAnswer{asked.front(), "the connection was lost before an answer came"});
  if (!scene) return;
  scene->epoch.reset();
  if (!seat.resumed())
    bulletin.Add(ChatLine{.text = "your seat had gone, so you have joined anew"});
}

void Client::State::OnManifest(std::string_view manifest) {
  bulletin.ForgetContents();
  try {
    next_scene = std::make_unique<Scene>(manifest, manifests++);
    if (options.predicts && !options.spectate && !next_scene->catalog.rules.empty())
      next_scene->predictor = std::make_unique<Predictor>(next_scene->catalog, next_scene->replica);
  } catch (const std::runtime_error& error) {
    return client.Quit(Reason::kBadServer, error.what());
  }
  if (options.asset_cache.empty()) return;
  const Catalog& catalog = next_scene->catalog;
  std::vector<Catalog::Asset> wanted = catalog.assets;
  if (options.wants_sounds)
    wanted.insert(wanted.end(), catalog.sounds.begin(), catalog.sounds.end());
  const std::vector<uint32_t>& missing =
      next_scene->downloads.emplace(std::move(wanted), store, options.asset_cache).missing();
  wire::ClientMessage request;
  request.mutable_download()->mutable_assets()->Add(missing.begin(), missing.end());
  if (!missing.empty()) uplink.SendReliably(request);
}

void Client::State::OnSnapshot(Bytes bytes, Time now) {
  if (!Parse(bytes, snapshot))
    return client.Quit(Reason::kBadServer, "the server sent a malformed snapshot");
  if (snapshot.pong() != 0)
    round_trip = microseconds(std::max(static_cast<int32_t>(PingAt(now) - snapshot.pong()), 0));
  if (!client.joined() || snapshot.epoch() != scene->epoch ||
      !Apply(snapshot.step(),
             {snapshot.records().data(), static_cast<size_t>(snapshot.records_size())}, now)) {
    return;
  }
  applied_frames = std::clamp(snapshot.applied_frame(), applied_frames, inputs.newest());
  inputs.Acknowledge(applied_frames);
  if (scene->predictor) Reconcile(*scene->predictor);
  scene->watched = snapshot.focus();
  scene->carrier = snapshot.carrier();
  if (options.asks_lateness) step_lateness = microseconds(snapshot.lateness());
  if (inspecting) scene->shapes.Set(snapshot.step(), ReadShapes(snapshot));
  if (options.on_snapshot) options.on_snapshot(client, now);
}

void Client::State::Reconcile(Predictor& predictor) {
  std::optional<int64_t> due;
  if (snapshot.lead() != 0) {
    due = int64_t{snapshot.applied_frame()} + snapshot.overdue();
    frame_clock.OnLead(
        *due, static_cast<int>(std::min<uint32_t>(snapshot.lead(), 2 * kNoLead)) - kNoLead);
  }
  predictor.OnSnapshot(
      due, {snapshot.own_state().data(), static_cast<size_t>(snapshot.own_state_size())},
      inputs.frames());
}

void Client::State::OnReplayFrame(const wire::ReplayFrame& replay_frame, Time now) {
  constexpr float kFastest = 64;
  DrawTime(now);
  playhead = {replay_frame.speed() > 0 ? std::min(replay_frame.speed(), kFastest) : 0,
              replay_frame.last_step()};
  inputs.Acknowledge(inputs.newest());
  scene->watched = replay_frame.focus();
  const bool fresh =
      Apply(replay_frame.step(),
            {replay_frame.records().data(), static_cast<size_t>(replay_frame.records_size())}, now);
  if (playhead->speed == 0) scene->clocks.CatchUp();
  if (fresh && options.on_snapshot) options.on_snapshot(client, now);
}

bool Client::State::Apply(uint32_t step, Words records, Time now) {
  if (step <= client.replica().step()) return false;
  if (!scene->replica.Apply(step, records)) {
    client.Quit(Reason::kBadServer,
                "the server sent an inconsistent snapshot, or too many entities");
    return false;
  }
  scene->clocks.OnSnapshot(step, DrawTime(now));
  return true;
}

}  // namespace statecraft
