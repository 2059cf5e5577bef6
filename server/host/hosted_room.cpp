#include "server/host/hosted_room.h"

#include <algorithm>
#include <utility>

#include "proto/play.pb.h"
#include "server/host/notices.h"

namespace statecraft {

HostedRoom::HostedRoom(Commons& commons, Outlet& outlet, const Seat& seat)
    : outlet_(outlet),
      edition_(commons.edition()),
      room_(edition_->game, RoomSeed(commons.settings.seed, seat.room_name)),
      feed_(room_),
      name_(seat.room_name) {}

Peer* HostedRoom::Find(const std::string& player_id) const {
  const auto found =
      std::ranges::find_if(peers_, [&](const Peer* it) { return it->seat.player_id == player_id; });
  return found != peers_.end() ? *found : nullptr;
}

void HostedRoom::Add(Peer& peer, Peer* before, Time now) {
  peer.room = this;
  SendManifest(peer, now);
  if (before == nullptr) return peers_.push_back(&peer);
  *std::ranges::find(peers_, before) = &peer;
  before->room = nullptr;
  peer.player = std::exchange(before->player, kNoPlayer);
  peer.watching = before->watching;
  peer.name = before->name;
  peer.away = before->away;
  // The client repeats the frames that it has not seen applied.
  if (peer.session == before->session) peer.inputs = before->inputs;
}

void HostedRoom::SendManifest(Peer& peer, Time now) {
  constexpr std::chrono::minutes kLongestLoad{10};
  if (peer.staging) ++peer.epoch;
  peer.staging = edition_->StagingOf(room_.map());
  peer.downloaded.clear();
  peer.viewpoint = {};
  peer.stage = Peer::Stage::kLoading;
  peer.deadline = now + kLongestLoad;
  peer.connection.SendReliably(peer.staging->manifest);
}

void HostedRoom::Admit(Peer& peer) {
  if (!peer.seat.spectator && peer.player == kNoPlayer) peer.player = room_.AddPlayer(peer.name);
  peer.stage = Peer::Stage::kPlaying;
}

void HostedRoom::Remove(Peer& peer) {
  if (peer.player != kNoPlayer) room_.RemovePlayer(std::exchange(peer.player, kNoPlayer));
  std::erase(peers_, &peer);
  peer.room = nullptr;
}

void HostedRoom::SetAway(Peer& peer, bool away) { peer.away = away; }

bool HostedRoom::TakeInput(Peer& peer, const wire::Input& input, Time /*now*/) {
  if (input.epoch() > peer.epoch ||
      !peer.inputs.Receive(input.first_frame(),
                           {input.runs().data(), static_cast<size_t>(input.runs_size())})) {
    return false;
  }
  peer.view_gap = input.view_gap();
  peer.wants_shapes = input.wants_shapes();
  peer.wants_lateness = input.wants_lateness();
  if (input.ping() != 0) outlet_.SendPong(peer, input.ping());
  if (input.epoch() != peer.epoch) return true;
  if (peer.stage == Peer::Stage::kLoading) Admit(peer);
  const uint32_t known = peer.viewpoint.acknowledged_step;
  peer.viewpoint.Acknowledge(input.snapshot_step());
  if (peer.viewpoint.acknowledged_step != known)
    peer.pacer.OnAcknowledged(room_.step() - input.snapshot_step(), input.loss_percent());
  return true;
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

void HostedRoom::Say(std::string_view name, std::string_view text) {
  const SharedMessage message = ChatMessage(name, text, name.empty());
  for (Peer* peer : peers_) Offer(*peer, message, outlet_.counters());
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

void HostedRoom::SendSnapshot(Peer& peer) {
  if (peer.stage != Peer::Stage::kPlaying) return peer.connection.Nudge();
  const bool plays = peer.player != kNoPlayer;
  if (!plays && CharacterOf(peer) == nullptr) Watch(peer, false);
  const Entity* character = CharacterOf(peer);
  if (!plays || character != nullptr)
    outlet_.SendSnapshot(peer, room_, feed_, character, std::ranges::max(lateness_));
}

}  // namespace statecraft
