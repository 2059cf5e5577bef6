#include "server/host/commons.h"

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

void Commons::set_edition(std::shared_ptr<const Edition> edition) {
  directory.Resize(edition->game->room_size, edition->game->spectators);
  const std::scoped_lock lock(mutex_);
  edition_.swap(edition);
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

}  // namespace statecraft
