#pragma once

#include <string>

#include "server/game/game.h"
#include "shared/transport/keys.h"

namespace statecraft {

namespace wire {
class CommandType;
}

void Describe(const CommandType& command, wire::CommandType& out);

/// How a kind's falling segments accelerate.
Gravity GravityOf(const Kind& kind);

/// The speed that the manifest gives a state, which its records can leave out.
float UsualSpeed(const State& state);

struct AssetNote {
  Key hash{};
  size_t size = 0;
};

/// The wire::Manifest of one of a game's maps, encoded. `assets` are its scenery and the images.
std::string EncodeManifest(const Game& game, const Map& map, std::span<const AssetNote> assets);

}  // namespace statecraft
