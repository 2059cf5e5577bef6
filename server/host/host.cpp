#include "server/host/host.h"

#include "server/host/shard.h"

namespace statecraft {
namespace {

void PostToAll(ServerState& server, const Mailbox::Errand& errand) {
  for (Mailbox& mailbox : server.listener_state.mailboxes) mailbox.Post(errand);
}

}  // namespace

void SetGameVersion(ServerState& server, std::shared_ptr<const GameVersion> game_version) {
  server.set_game_version(std::move(game_version));
  PostToAll(server, [](Shard& shard, Time /*now*/) {
    for (auto& [id, room] : shard.rooms()) room.Outdate();
  });
}

void Announce(ServerState& server, const std::string& text, std::optional<uint64_t> room) {
  PostToAll(server, [=](Shard& shard, Time /*now*/) {
    for (auto& [id, hosted] : shard.rooms()) {
      if (room.value_or(id) == id) hosted.Say("", text);
    }
  });
}

void SetBans(ServerState& server, BanList bans) {
  server.listener_state.admission.set_bans(std::move(bans));
  PostToAll(server, [](Shard& shard, Time now) { shard.DropBanned(now); });
}

}  // namespace statecraft
