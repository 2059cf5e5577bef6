#pragma once

#include <string>

#include "server/world/game.h"

namespace statecraft {

/// How a kind's falling segments accelerate.
Gravity GravityOf(const Kind& kind);

/// The speed that the manifest gives a state, which its records can leave out.
float UsualSpeed(const State& state);

/// The game's wire::Manifest, encoded. `assets` are from EncodeAssets.
std::string EncodeManifest(const Game& game, std::span<const std::string> assets);

}  // namespace statecraft
