#include "server/replay/replay_server.h"

#include <algorithm>

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "proto/recording.pb.h"
#include "server/host/requests.h"
#include "server/stream/server_messages.h"

namespace statecraft {

void ReplayServer::OnJoinRequest(Peer& peer, const JoinRequest& request, Time now) {
  if (request.lists_rooms || request.expired || viewers_.size() == kMostViewers)
    return connections_.Refuse(
        peer, {Denial::kFull, "this server only shows a recording, to at most 64 viewers"}, now);
  connections_.Seat(peer);
  wire::ServerMessage message;
  message.mutable_joined()->set_room(recording_.room());
  message.mutable_joined()->set_connection_id(peer.id);
  message.mutable_joined()->set_grace_seconds(kSilenceLimit.count());
  message.mutable_joined()->set_player_id(request.player_id);
  peer.connection.SendReliably(message);
  peer.loaded = true;
  Play(peer, viewers_[&peer], {}, now);
}

void ReplayServer::OnInput(Peer& peer, const wire::Input& input, Time /*now*/) {
  peer.loaded = peer.loaded || input.epoch() == peer.epoch;
}

void ReplayServer::OnMessage(Peer& peer, const wire::ClientMessage& message, Time now) {
  Viewer& viewer = viewers_.at(&peer);
  if (message.has_download()) {
    if (const auto refusal =
            Download(message.download(), peer, listener_state_.admission.addresses(), now))
      return connections_.Refuse(peer, *refusal, now);
  } else if (message.has_command()) {
    Rule(peer, message.command().name(),
         Obey(viewer, {message.command().name(), message.command().argument()}),
         connections_.counters());
  } else if (message.has_watch() && !viewer.characters.empty()) {
    const std::vector<uint32_t>& all = viewer.characters;
    const size_t at = std::ranges::find(all, viewer.focus) - all.begin();
    viewer.focus = all[(at + (message.watch() < 0 ? all.size() - 1 : 1)) % all.size()];
  }
  if (viewer.stretch && !viewer.cuts) Show(peer, viewer, nullptr);
}

void ReplayServer::OnLeaving(Peer& peer, std::string_view /*why*/, Time /*now*/) {
  viewers_.erase(&peer);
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
  for (auto next = viewers_.begin(); next != viewers_.end();) {
    auto& [peer, viewer] = *next++;
    if (peer->connection.Silence(now) < kSilenceLimit) {
      Play(*peer, viewer, elapsed, now);
    } else {
      connections_.Close(*peer, GoodbyeReason::kTimedOut, "timed out", now);
    }
  }
  connections_.Advance(now);
}

Time ReplayServer::NextDue() const {
  return std::min(connections_.NextDue(),
                  viewers_.empty() ? Time::max() : advanced_at_ + kStepDuration / 2);
}

void ReplayServer::Play(Peer& peer, Viewer& viewer, Duration elapsed, Time now) {
  // A link that cannot keep up slows the film, and loses none of it.
  constexpr size_t kLongestBacklog = 256;
  const auto has_room = [&] { return peer.connection.reliable().backlog() < kLongestBacklog; };
  if (viewer.cuts && peer.loaded && has_room()) {
    viewer.cuts = false;
    viewer.stretch.reset();
    viewer.entry = recording_.EntryFor(static_cast<uint32_t>(viewer.position));
    SendManifest(peer, recording_.index()[viewer.entry].package, now);
  }
  if (peer.loaded && has_room()) {
    if (!viewer.paused) viewer.position += ToSeconds(elapsed) * kStepsPerSecond * viewer.speed;
    if (viewer.position >= recording_.last_step() && !std::exchange(viewer.paused, true))
      Show(peer, viewer, nullptr);
    while (has_room() && SendNextFrame(peer, viewer)) continue;
  }
  if (now.time_since_epoch() % std::chrono::milliseconds(250) < elapsed) peer.connection.Nudge();
  connections_.Flush(peer, now);
}

bool ReplayServer::SendNextFrame(Peer& peer, Viewer& viewer) {
  if (!viewer.stretch) {
    viewer.stretch = recording_.Read(viewer.entry);
    if (!viewer.stretch) return false;
    const auto& frames = viewer.stretch->frames();
    const wire::Frame& keyframe = viewer.stretch->keyframe();
    viewer.next_frame = static_cast<int>(std::ranges::count_if(
        frames, [&](const wire::Frame& it) { return it.step() <= keyframe.step(); }));
    Show(peer, viewer, &keyframe);
    return true;
  }
  if (viewer.next_frame < viewer.stretch->frames_size()) {
    const wire::Frame& frame = viewer.stretch->frames(viewer.next_frame);
    if (frame.step() > viewer.position) return false;
    ++viewer.next_frame;
    Show(peer, viewer, &frame);
    return true;
  }
  if (viewer.entry + 1 == recording_.index().size()) return false;
  const Recording::IndexEntry& next = recording_.index()[viewer.entry + 1];
  if (next.package != peer.package) {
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

void ReplayServer::Show(Peer& peer, Viewer& viewer, const wire::Frame* frame) const {
  wire::ServerMessage message;
  wire::ReplayFrame& replay_frame = *message.mutable_replay_frame();
  if (frame != nullptr) {
    replay_frame.set_step(frame->step());
    *replay_frame.mutable_records() = frame->records();
    if (!frame->characters().empty())
      viewer.characters.assign(frame->characters().begin(), frame->characters().end());
    for (const std::string& text : frame->announcements())
      peer.connection.SendReliably(ChatMessage("", text, true));
  } else if (peer.connection.reliable().backlog() >= Peer::kLongestBacklog) {
    return;
  }
  if (!viewer.characters.empty() && std::ranges::count(viewer.characters, viewer.focus) == 0)
    viewer.focus = viewer.characters[0];
  replay_frame.set_focus(viewer.focus);
  replay_frame.set_speed(viewer.paused ? 0 : viewer.speed);
  replay_frame.set_last_step(recording_.last_step());
  peer.connection.SendReliably(message);
}

}  // namespace statecraft
