#include "server/host/roster.h"

#include "proto/connection.pb.h"

namespace statecraft {

void Roster::Send(const Simulation& room, std::span<Peer* const> peers) {
  constexpr size_t kBytesPerStep = 4000 / kStepsPerSecond;
  const auto character = [&](const Peer& peer) {
    return peer.player != kNoPlayer ? room.player(peer.player).character.id : 0;
  };
  uint64_t version = 0;
  for (const Peer* peer : peers)
    version = Mix(Mix(version, peer->seat.ticket),
                  uint64_t{character(*peer)} << 1 | (peer->away ? 1 : 0));
  if (version != version_ && room.step() >= next_step_) {
    wire::ServerMessage message;
    for (const Peer* peer : peers) {
      wire::Roster::Member& member = *message.mutable_roster()->add_members();
      member.set_name(peer->name);
      member.set_entity(character(*peer));
      member.set_spectator(peer->seat.spectator);
      member.set_away(peer->away);
    }
    version_ = version;
    message_ = Share(message);
    next_step_ = room.step() + message_->size() / kBytesPerStep;
  }
  for (Peer* peer : peers) {
    if (!peer->wants_roster || peer->roster_sent == version_ ||
        peer->connection.reliable().backlog() > 8)
      continue;
    peer->roster_sent = version_;
    peer->connection.SendReliably(message_);
  }
}

}  // namespace statecraft
