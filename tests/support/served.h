#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/replica/catalog.h"
#include "server/replication/game_version.h"

namespace statecraft {

/// What a real server sends of a game's first map, unpacked so that it can be damaged.
struct Served {
  /// `folder` is in the checkout.
  explicit Served(const std::string& folder);

  GameVersion game_version;
  /// An encoded wire::Manifest.
  std::string manifest;
  Catalog catalog;
  /// The packed scenery, and then each image.
  std::vector<std::string> assets;
  /// An encoded wire::Scenery.
  std::string scenery;
};

/// Packs scenery as a server does, at one of zlib's levels.
std::string Packed(const std::string& plain, int level);

/// Only its header is a PNG's, which is all that the server and the library look at.
std::string FakePng(size_t bytes, char side_high_byte = 0);

}  // namespace statecraft
