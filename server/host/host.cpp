#include "server/host/host.h"

namespace statecraft {

void Host::PostToAll(const std::function<void(Shard&, Time)>& task) {
  for (Mailbox<Shard::Task>& mailbox : mailboxes) mailbox.Post(task);
}

void Host::Reload(std::shared_ptr<const GameVersion> version) {
  set_game_version(std::move(version));
  PostToAll([](Shard& shard, Time /*now*/) {
    for (HostedRoom& room : shard.rooms()) room.Outdate();
  });
}

void Host::Announce(const std::string& text, std::optional<uint64_t> room) {
  PostToAll([=](Shard& shard, Time /*now*/) {
    for (HostedRoom& hosted : shard.rooms()) {
      if (room.value_or(hosted.id()) == hosted.id()) hosted.Say("", text);
    }
  });
}

void Host::SetMemory(uint64_t used, uint64_t free) {
  memory.SetMeasurement(used, free);
  if (!memory.critical()) return;
  // Closing a small room would cost its players their game, and win next to nothing.
  constexpr size_t kFewestEntities = 256;
  PostToAll([](Shard& shard, Time now) {
    auto rooms = shard.rooms();
    const auto largest = std::ranges::max_element(rooms, {}, &HostedRoom::entities);
    if (largest != rooms.end() && (*largest).entities() >= kFewestEntities)
      shard.Sacrifice((*largest).id(), now);
  });
}

void Host::SetBans(BanList bans) {
  listener_state.admission.set_bans(std::move(bans));
  PostToAll([this](Shard& shard, Time now) {
    const std::shared_ptr<const BanList> list = listener_state.admission.bans();
    shard.DropEach(
        [&](const Member& it) { return list->Check(it.connection().address(), it.seat.player_id); },
        now);
  });
}

}  // namespace statecraft
