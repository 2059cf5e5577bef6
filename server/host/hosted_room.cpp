#include "server/host/hosted_room.h"

#include "proto/connection.pb.h"
#include "proto/play.pb.h"
#include "server/replication/shapes.h"

namespace statecraft {

void HostedRoom::Seat(Peer& peer) {
  peers_.push_back(&peer);
  peer.room = this;
  peer.stage = Peer::Stage::kLoading;
}

void HostedRoom::Admit(Peer& peer) {
  if (!peer.seat.spectator) peer.player = room_.AddPlayer(peer.name);
  peer.stage = Peer::Stage::kPlaying;
}

void HostedRoom::Unseat(Peer& peer) {
  if (peer.player != kNoPlayer) room_.RemovePlayer(std::exchange(peer.player, kNoPlayer));
  std::erase(peers_, &peer);
  peer.room = nullptr;
}

void HostedRoom::Watch(Peer& spectator, bool backward) {
  const auto count = static_cast<PlayerId>(room_.players().size());
  PlayerId id = spectator.watching < count ? spectator.watching : count - 1;
  spectator.watching = kNoPlayer;
  for (PlayerId tried = 0; tried < count && spectator.watching == kNoPlayer; ++tried) {
    id = (id + (backward ? count - 1 : 1)) % count;
    if (room_.Find(room_.player(id).character) != nullptr) spectator.watching = id;
  }
}

void HostedRoom::Say(const Peer& speaker, std::string_view text) {
  // A client this far behind misses the line, and does not hold it in memory.
  constexpr size_t kLongestBacklog = 1024;
  wire::ServerMessage message;
  message.mutable_chat()->set_name(speaker.name.empty() ? "?" : speaker.name);
  message.mutable_chat()->set_text(std::string(text));
  const auto bytes = std::make_shared<const std::string>(message.SerializeAsString());
  for (Peer* peer : peers_) {
    if (peer->connection.reliable().backlog() < kLongestBacklog)
      peer->connection.SendReliably(bytes);
  }
}

void HostedRoom::Step(Duration lateness, bool sends) {
  lateness_[room_.step() % lateness_.size()] = lateness;
  for (size_t i = 0; i < std::min(kWarmAhead, peers_.size()); ++i) peers_[i]->Warm(sends);
  room_.Warm();
  feed_.Warm();
  for (size_t i = 0; i < peers_.size(); ++i) {
    if (i + kWarmAhead < peers_.size()) peers_[i + kWarmAhead]->Warm(false);
    Peer* peer = peers_[i];
    // Input waits for the character, so that a press in the very first frame is not lost.
    if (peer->player == kNoPlayer || room_.player(peer->player).character.id == 0) continue;
    room_.SetInput(peer->player, peer->inputs.Next(), peer->view_gap);
  }
  room_.Step();
  feed_.Capture();
}

const Entity* HostedRoom::CharacterOf(const Peer& peer) {
  const PlayerId id = peer.player != kNoPlayer ? peer.player : peer.watching;
  return id == kNoPlayer ? nullptr : room_.Find(room_.player(id).character);
}

void HostedRoom::SendSnapshot(Peer& peer, SnapshotWriter& writer, wire::Snapshot& message,
                              DatagramSink& sink) {
  if (peer.stage != Peer::Stage::kPlaying) return;
  const bool plays = peer.player != kNoPlayer;
  if (!plays && CharacterOf(peer) == nullptr) Watch(peer, false);
  const Entity* character = CharacterOf(peer);
  if (plays && character == nullptr) return;
  SnapshotWriter::Eye eye{character != nullptr ? character->body.feet : room_.map().starts[0].feet};
  if (plays) eye.own_slot = character->slot;

  const Words records = writer.Write(feed_, eye, peer.viewpoint);
  message.Clear();
  message.set_step(room_.step());
  message.set_applied_frame(peer.inputs.applied());
  message.mutable_records()->Add(records.begin(), records.end());
  if (plays && character->near_obstacles) message.set_carrier(character->carrier.id);
  if (!plays && character != nullptr) message.set_focus(character->id);
  if (peer.wants_lateness) {
    message.set_lateness(std::clamp<int64_t>(
        std::ranges::max(lateness_) / std::chrono::microseconds(1), 0, UINT32_MAX));
  }
  if (peer.wants_shapes) AddShapes(peer, eye.feet, writer.spare_bytes(), message);
  peer.connection.Send(PacketType::kPlay, message, sink);
}

void HostedRoom::AddShapes(const Peer& peer, Vec2 eye, size_t room_bytes, wire::Snapshot& message) {
  for (const Shape& shape : ShapesOf(room_, peer.viewpoint.in_view, eye)) {
    std::array<int32_t, Shape::kWords> words = {static_cast<int32_t>(shape.type),
                                                static_cast<int32_t>(shape.entity)};
    std::ranges::transform(shape.numbers, words.begin() + 2, [](float metres) {
      return static_cast<int32_t>(std::lround(metres * Shape::kUnitsPerMetre));
    });
    WordWriter sized;
    for (const int32_t word : words) sized.PutSigned(word);
    if (sized.wire_bytes() > room_bytes) return;
    room_bytes -= sized.wire_bytes();
    message.mutable_shapes()->Add(words.begin(), words.end());
  }
}

}  // namespace statecraft
