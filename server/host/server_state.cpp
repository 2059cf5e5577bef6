#include "server/host/server_state.h"

namespace statecraft {

ServerState::ServerState(std::shared_ptr<const GameVersion> game_version,
                         HostSettings host_settings)
    : settings(std::move(host_settings)),
      listener_state(settings.identity, settings.admission),
      directory({game_version->game->room_size, game_version->game->spectators,
                 settings.most_players, settings.most_rooms},
                settings.workers, settings.room_prefix),
      game_version_(std::move(game_version)) {}

std::shared_ptr<const GameVersion> ServerState::game_version() const {
  const std::scoped_lock lock(mutex_);
  return game_version_;
}

void ServerState::set_game_version(std::shared_ptr<const GameVersion> game_version) {
  directory.Resize(game_version->game->room_size, game_version->game->spectators);
  const std::scoped_lock lock(mutex_);
  game_version_.swap(game_version);
}

SaveStore* ServerState::saves() const {
  const std::scoped_lock lock(mutex_);
  return saves_.get();
}

void ServerState::set_saves(std::unique_ptr<SaveStore> store) {
  const std::scoped_lock lock(mutex_);
  saves_ = std::move(store);
}

}  // namespace statecraft
