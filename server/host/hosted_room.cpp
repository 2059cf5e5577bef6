#include "server/host/hosted_room.h"

#include "proto/play.pb.h"

namespace statecraft {

void HostedRoom::Seat(Peer& peer) {
  peers_.push_back(&peer);
  peer.room = this;
  peer.stage = Peer::Stage::kLoading;
}

void HostedRoom::Admit(Peer& peer) {
  peer.player = room_.AddPlayer(peer.name);
  peer.stage = Peer::Stage::kPlaying;
}

void HostedRoom::Unseat(Peer& peer) {
  if (peer.player != kNoPlayer) room_.RemovePlayer(std::exchange(peer.player, kNoPlayer));
  std::erase(peers_, &peer);
  peer.room = nullptr;
}

void HostedRoom::Step(bool sends) {
  for (const Peer* peer : peers_) peer->Warm(sends);
  room_.Warm();
  feed_.Warm();
  for (size_t i = 0; sends && i < peers_.size(); ++i) PrefetchAll(peers_[i]->viewpoint.in_view);

  for (Peer* peer : peers_) {
    // Input waits for the character, so that a press in the very first frame is not lost.
    if (peer->player == kNoPlayer || room_.player(peer->player).character.id == 0) continue;
    room_.SetInput(peer->player, peer->inputs.Next(), peer->view_gap);
  }
  room_.Step();
  feed_.Capture();
}

void HostedRoom::SendSnapshot(Peer& peer, SnapshotWriter& writer, wire::Snapshot& message,
                              DatagramSink& sink) {
  if (peer.player == kNoPlayer) return;
  const Entity* character = room_.Find(room_.player(peer.player).character);
  if (character == nullptr) return;
  const Words records = writer.Write(feed_, *character, peer.viewpoint);
  message.set_step(room_.step());
  message.set_applied_frame(peer.inputs.applied());
  message.mutable_records()->Assign(records.begin(), records.end());
  peer.connection.Send(PacketType::kPlay, message, sink);
}

}  // namespace statecraft
