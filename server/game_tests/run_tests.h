#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/game/game.h"

namespace statecraft {

struct GameTestOptions {
  /// Only tests with this in their file's name or their own are run.
  std::string filter;
  uint64_t seed = 0;
};

/// Runs each function of each Lua file in the game's folder `tests`, in a room of its own, and
/// prints the results. The game must have been loaded for tests. False if any fails, or there is
/// none.
bool RunGameTests(const std::shared_ptr<const Game>& game, const std::filesystem::path& folder,
                  const GameTestOptions& options);

}  // namespace statecraft
