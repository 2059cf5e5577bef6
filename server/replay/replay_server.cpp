#include "server/replay/replay_server.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "proto/recording.pb.h"
#include "server/stream/server_messages.h"

namespace statecraft {

void ReplayServer::OnJoinRequest(ClientConnection& connection, const JoinRequest& request,
                                 Time now) {
  if (request.lists_rooms || request.expired || viewers_.size() == kMostViewers)
    return connections_.Refuse(
        connection, {Denial::kFull, "this server only shows a recording, to at most 64 viewers"},
        now);
  connections_.Open(connection);
  wire::ServerMessage message;
  message.mutable_joined()->set_room(recording_.room());
  message.mutable_joined()->set_connection_id(connection.id);
  message.mutable_joined()->set_grace_seconds(kSilenceLimit.count());
  message.mutable_joined()->set_player_id(request.player_id);
  connection.link.SendReliably(message);
  Viewer viewer{SnapshotStream(connection, connections_.counters())};
  Play(viewers_.emplace(connection.id, std::move(viewer)).first->second, {}, now);
}

void ReplayServer::OnInput(ClientConnection& connection, const wire::Input& input, Time /*now*/) {
  viewers_.at(connection.id).stream.Acknowledge(input);
}

void ReplayServer::OnMessage(ClientConnection& connection, const wire::ClientMessage& message,
                             Time now) {
  Viewer& viewer = viewers_.at(connection.id);
  if (message.has_download()) {
    const Verdict verdict =
        viewer.stream.Download(message.download(), listener_state_.admission.addresses(), now);
    if (!verdict) return connections_.Refuse(connection, verdict.error(), now);
  } else if (message.has_command()) {
    const wire::Command& command = message.command();
    viewer.stream.AnswerCommand(command.name(), Obey(viewer, {command.name(), command.argument()}));
  } else if (message.has_watch() && !viewer.characters.empty()) {
    const std::vector<uint32_t>& all = viewer.characters;
    const size_t at = std::ranges::find(all, viewer.focus) - all.begin();
    viewer.focus = all[(at + (message.watch() < 0 ? all.size() - 1 : 1)) % all.size()];
  }
  if (viewer.stretch && !viewer.cuts) Show(viewer, nullptr);
}

void ReplayServer::Receive(std::span<uint8_t> datagram, const Route& route, Time now) {
  connections_.Receive(datagram, route, now);
  RemoveDeparted();
}

void ReplayServer::RemoveDeparted() {
  for (const ConnectionTable::Departure& departure : connections_.TakeDepartures())
    viewers_.erase(departure.id);
}

std::string ReplayServer::Obey(Viewer& viewer, const CommandText& text) const {
  const std::expected<Command, std::string> command = ParseCommand(recording_.controls(), text);
  if (!command) return command.error();
  if (command->type == Recording::kPause || command->type == Recording::kPlay)
    viewer.paused = command->type == Recording::kPause;
  if (command->type == Recording::kSpeed) viewer.speed = static_cast<float>(command->argument);
  if (command->type == Recording::kSeek ||
      (command->type == Recording::kPlay && viewer.position >= recording_.last_step())) {
    viewer.position = command->argument * kStepsPerSecond;
    viewer.cuts = true;
  }
  return "";
}

void ReplayServer::Advance(Time now) {
  const Duration elapsed = std::min(now - std::exchange(advanced_at_, now), kStepDuration * 15);
  for (auto& [id, viewer] : viewers_) {
    if (ClientConnection& connection = viewer.stream.connection();
        connection.link.Silence(now) >= kSilenceLimit) {
      connections_.Close(connection, GoodbyeReason::kTimedOut, "timed out", now);
    } else {
      Play(viewer, elapsed, now);
    }
  }
  RemoveDeparted();
  connections_.Advance(now);
}

Time ReplayServer::NextDue() const {
  return std::min(connections_.NextDue(),
                  viewers_.empty() ? Time::max() : advanced_at_ + kStepDuration / 2);
}

void ReplayServer::Play(Viewer& viewer, Duration elapsed, Time now) {
  // A link that cannot keep up slows the replay, and loses none of it.
  constexpr size_t kLongestBacklog = 256;
  const auto has_room = [&] { return viewer.stream.backlog() < kLongestBacklog; };
  if (viewer.cuts && (viewer.stream.loaded() || !viewer.stream.package()) && has_room()) {
    viewer.cuts = false;
    viewer.stretch.reset();
    viewer.entry = recording_.EntryFor(static_cast<uint32_t>(viewer.position));
    viewer.stream.SendManifest(recording_.index()[viewer.entry].package, now);
  }
  if (viewer.stream.loaded() && has_room()) {
    if (!viewer.paused) viewer.position += ToSeconds(elapsed) * kStepsPerSecond * viewer.speed;
    if (viewer.position >= recording_.last_step() && !std::exchange(viewer.paused, true))
      Show(viewer, nullptr);
    while (has_room() && SendNextFrame(viewer)) continue;
  }
  if (now.time_since_epoch() % std::chrono::milliseconds(250) < elapsed)
    viewer.stream.connection().link.Nudge();
  connections_.Flush(viewer.stream.connection(), now);
}

bool ReplayServer::SendNextFrame(Viewer& viewer) {
  if (!viewer.stretch) {
    viewer.stretch = recording_.Read(viewer.entry);
    if (!viewer.stretch) return false;
    const auto& frames = viewer.stretch->frames();
    const wire::Frame& keyframe = viewer.stretch->keyframe();
    viewer.next_frame = static_cast<int>(std::ranges::count_if(
        frames, [&](const wire::Frame& it) { return it.step() <= keyframe.step(); }));
    Show(viewer, &keyframe);
    return true;
  }
  if (viewer.next_frame < viewer.stretch->frames_size()) {
    const wire::Frame& frame = viewer.stretch->frames(viewer.next_frame);
    if (frame.step() > viewer.position) return false;
    ++viewer.next_frame;
    Show(viewer, &frame);
    return true;
  }
  if (viewer.entry + 1 == recording_.index().size()) return false;
  const Recording::IndexEntry& next = recording_.index()[viewer.entry + 1];
  if (next.package != viewer.stream.package()) {
    viewer.cuts = viewer.position >= *next.keyframe_step;
    return false;
  }
  std::shared_ptr<const wire::Stretch> stretch = recording_.Read(viewer.entry + 1);
  if (!stretch) return false;
  ++viewer.entry;
  viewer.stretch = std::move(stretch);
  viewer.next_frame = 0;
  return true;
}

void ReplayServer::Show(Viewer& viewer, const wire::Frame* frame) const {
  wire::ServerMessage message;
  wire::ReplayFrame& replay_frame = *message.mutable_replay_frame();
  if (frame != nullptr) {
    replay_frame.set_step(frame->step());
    *replay_frame.mutable_records() = frame->records();
    if (!frame->characters().empty())
      viewer.characters.assign(frame->characters().begin(), frame->characters().end());
    for (const std::string& text : frame->announcements())
      viewer.stream.connection().link.SendReliably(ChatMessage("", text, true));
  } else if (viewer.stream.backlog() >= SnapshotStream::kLongestBacklog) {
    return;
  }
  if (!viewer.characters.empty() && !std::ranges::contains(viewer.characters, viewer.focus))
    viewer.focus = viewer.characters[0];
  replay_frame.set_focus(viewer.focus);
  replay_frame.set_speed(viewer.paused ? 0 : viewer.speed);
  replay_frame.set_last_step(recording_.last_step());
  viewer.stream.connection().link.SendReliably(message);
}

}  // namespace statecraft
