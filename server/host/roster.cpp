#include "server/host/roster.h"

#include "proto/connection.pb.h"

namespace statecraft {

void Roster::Send(const Simulation& room, std::span<const std::unique_ptr<Member>> members) {
  constexpr size_t kBytesPerStep = 4000 / kStepsPerSecond;
  if (std::ranges::none_of(members, [](const auto& it) { return it->session.wants_roster; }))
    return;
  const auto character = [&](const Member& member) {
    return member.player != kNoPlayer ? room.player(member.player).character.id : 0;
  };
  uint64_t version = 0;
  for (const auto& member : members)
    version = Mix(Mix(version, member->seat.ticket),
                  uint64_t{character(*member)} << 1 | (member->away ? 1 : 0));
  if (version != version_ && room.step() >= next_step_) {
    wire::ServerMessage message;
    for (const auto& member : members) {
      wire::Roster::Member& entry = *message.mutable_roster()->add_members();
      entry.set_name(member->name);
      entry.set_entity(character(*member));
      entry.set_spectator(member->seat.spectator);
      entry.set_away(member->away);
    }
    version_ = version;
    message_ = Share(message);
    next_step_ = room.step() + message_->size() / kBytesPerStep;
  }
  for (const auto& member : members) {
    if (!member->session.wants_roster || member->session.roster_sent == version_ ||
        member->session.stream.backlog() > 8)
      continue;
    member->session.roster_sent = version_;
    member->connection().link.SendReliably(message_);
  }
}

}  // namespace statecraft
