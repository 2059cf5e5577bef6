#include "server/host/errands.h"

#include "server/host/shard.h"

namespace statecraft {
namespace {

void PostToAll(Commons& commons, const Mailbox::Errand& errand) {
  for (Mailbox& mailbox : commons.reception.mailboxes) mailbox.Post(errand);
}

}  // namespace

void SetEdition(Commons& commons, std::shared_ptr<const Edition> edition) {
  commons.set_edition(std::move(edition));
  PostToAll(commons, [](Shard& shard, Time /*now*/) {
    for (auto& [id, room] : shard.rooms()) room.Outdate();
  });
}

void Announce(Commons& commons, const std::string& text, std::optional<uint64_t> room) {
  PostToAll(commons, [=](Shard& shard, Time /*now*/) {
    for (auto& [id, hosted] : shard.rooms()) {
      if (room.value_or(id) == id) hosted.Say("", text);
    }
  });
}

void SetBans(Commons& commons, BanList bans) {
  commons.reception.admission.set_bans(std::move(bans));
  PostToAll(commons, [](Shard& shard, Time now) { shard.DropBanned(now); });
}

}  // namespace statecraft
