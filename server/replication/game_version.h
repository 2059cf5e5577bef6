#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/game/load_game.h"
#include "shared/transport/packet.h"

namespace statecraft {

/// What a client is sent so that it can show one map.
struct MapPackage {
  SharedMessage manifest;
  /// The scenery, each image, and then each sound.
  std::vector<SharedMessage> assets;
  std::vector<Key> hashes;
};

/// The files that a game was loaded from, but for its images.
struct Sources {
  GameSource source;
  std::map<std::filesystem::path, std::string> files;
};

/// One version of a game, ready to serve. It does not change.
struct GameVersion {
  /// Throws std::runtime_error if a manifest or a map is too large to send.
  explicit GameVersion(std::shared_ptr<const Game> loaded, Sources its_sources = {});

  const std::shared_ptr<const MapPackage>& PackageOf(const Map& map) const {
    return packages[&map - game->maps.data()];
  }

  std::shared_ptr<const Game> game;
  Sources sources;
  /// Differs between versions of the files, and not between machines.
  std::string version;
  /// By map.
  std::vector<std::shared_ptr<const MapPackage>> packages;
};

}  // namespace statecraft
