#pragma once

#include <deque>
#include <memory>
#include <string>

#include "server/host/directory.h"
#include "server/host/mailbox.h"
#include "server/world/game.h"
#include "shared/net/noise.h"

namespace statecraft {

struct HostSettings {
  static constexpr size_t kMostWorkers = 256;

  size_t workers = 1;
  uint32_t most_players = 4096;
  /// A room's seed follows from this and its name.
  uint64_t seed = 0;
  KeyPair identity;
};

/// What the workers of a server share.
struct Commons {
  /// Throws std::runtime_error if the game's manifest is too large to send.
  Commons(std::shared_ptr<const Game> hosted_game, const HostSettings& host_settings);

  const std::shared_ptr<const Game> game;
  const HostSettings settings;
  const Key cookie_key = RandomKey();
  /// Each is a wire::ServerMessage, and does not change.
  std::shared_ptr<const std::string> manifest;
  std::vector<std::shared_ptr<const std::string>> assets;
  Directory directory;
  /// By worker.
  std::deque<Mailbox> mailboxes;
};

/// The seed of the room `name`, on a server with the seed `server_seed`.
uint64_t RoomSeed(uint64_t server_seed, std::string_view name);

}  // namespace statecraft
