#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/world/game.h"
#include "shared/net/packet.h"

namespace statecraft {

/// What a client is sent so that it can show one map.
struct Staging {
  SharedMessage manifest;
  /// The scenery, and then each image.
  std::vector<SharedMessage> assets;
};

/// One version of a game, ready to serve. It does not change.
struct Edition {
  /// Throws std::runtime_error if a manifest or a map is too large to send.
  explicit Edition(std::shared_ptr<const Game> loaded);

  const std::shared_ptr<const Staging>& StagingOf(const Map& map) const {
    return stagings[&map - game->maps.data()];
  }

  std::shared_ptr<const Game> game;
  /// By map.
  std::vector<std::shared_ptr<const Staging>> stagings;
};

}  // namespace statecraft
