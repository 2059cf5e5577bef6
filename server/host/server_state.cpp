#include "server/host/server_state.h"

#include <algorithm>

namespace statecraft {

namespace {

uint64_t NewRoomBytes(const Game& game) { return RoomBytes(game, game.maps.front().spawns.size()); }

}  // namespace

uint64_t RoomBytes(const Game& game, size_t entities) {
  constexpr uint64_t kEmptyRoom = 256 << 10;
  constexpr uint64_t kBareEntity = 2048;
  size_t values = 0;
  for (const Kind& kind : game.kinds)
    values = std::max(values, kind.behaviour.initial_values.size());
  return kEmptyRoom + (game.scripts ? kEmptyRoom : 0) +
         entities * (kBareEntity + values * sizeof(double));
}

ServerState::ServerState(std::shared_ptr<const GameVersion> game_version,
                         HostSettings host_settings)
    : settings(std::move(host_settings)),
      listener_state(settings.identity, settings.admission),
      directory({game_version->game->room_size, game_version->game->spectators,
                 settings.most_players, settings.most_rooms, NewRoomBytes(*game_version->game)},
                settings.workers, memory, settings.room_prefix),
      game_version_(std::move(game_version)) {}

std::shared_ptr<const GameVersion> ServerState::game_version() const {
  const std::scoped_lock lock(mutex_);
  return game_version_;
}

void ServerState::set_game_version(std::shared_ptr<const GameVersion> game_version) {
  directory.Resize(game_version->game->room_size, game_version->game->spectators,
                   NewRoomBytes(*game_version->game));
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
