#include "server/host/commons.h"

#include "server/host/shard.h"
#include "shared/base/text.h"

namespace statecraft {

Commons::Commons(std::shared_ptr<const Edition> edition, HostSettings host_settings)
    : settings(std::move(host_settings)),
      reception(settings.identity, settings.admission, settings.workers),
      directory({edition->game->room_size, edition->game->spectators, settings.most_players,
                 settings.most_rooms},
                settings.workers, settings.room_prefix),
      edition_(std::move(edition)) {}

std::shared_ptr<const Edition> Commons::edition() const {
  const std::scoped_lock lock(mutex_);
  return edition_;
}

void Commons::SetEdition(std::shared_ptr<const Edition> edition) {
  directory.Resize(edition->game->room_size, edition->game->spectators);
  {
    const std::scoped_lock lock(mutex_);
    edition_.swap(edition);
  }
  PostToAll([](Shard& shard, Time /*now*/) {
    for (auto& [id, room] : shard.rooms()) room.Outdate();
  });
}

SaveStore* Commons::saves() const {
  const std::scoped_lock lock(mutex_);
  return saves_.get();
}

void Commons::set_saves(std::unique_ptr<SaveBackend> backend) {
  auto store = std::make_unique<SaveStore>(std::move(backend));
  const std::scoped_lock lock(mutex_);
  saves_ = std::move(store);
}

void Commons::PostToAll(const Mailbox::Errand& errand) {
  for (Mailbox& mailbox : reception.mailboxes) mailbox.Post(errand);
}

void Commons::Announce(const std::string& text, std::optional<uint64_t> room) {
  PostToAll([=](Shard& shard, Time /*now*/) {
    for (auto& [id, hosted] : shard.rooms()) {
      if (room.value_or(id) == id) hosted.Say("", text);
    }
  });
}

void Commons::SetBans(BanList bans) {
  reception.admission.set_bans(std::move(bans));
  PostToAll([](Shard& shard, Time now) { shard.DropBanned(now); });
}

uint64_t RoomSeed(uint64_t server_seed, std::string_view name) {
  uint64_t seed = server_seed;
  for (const char c : Fold(name)) seed = Mix(seed, static_cast<uint8_t>(c));
  return seed;
}

}  // namespace statecraft
