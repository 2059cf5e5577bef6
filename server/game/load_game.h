#pragma once

#include <filesystem>
#include <memory>

#include "server/game/game.h"
#include "shared/data/problems.h"
#include "shared/machine_compiler/registry.h"

namespace statecraft {

/// The format of game folders that this build reads, and all before it.
inline constexpr int kGameFormat = 1;

struct GameSource {
  /// Holds game.toml.
  std::filesystem::path folder;
  /// If not empty, replaces the game's own map.
  std::filesystem::path map;
  /// If not empty, what a game that gives no name is called, in place of its folder's name.
  std::string name;
  /// Prepares it for scripts even if it has none, as its tests are scripts.
  bool for_tests = false;
};

/// What a game that gives no name is called: its folder's name, once links have been followed.
std::string FolderName(const std::filesystem::path& folder);

/// Reads, checks and compiles a game. Gives null if it has an error; `problems` gets them all.
std::shared_ptr<const Game> LoadGame(const GameSource& source, const Vocabulary& vocabulary,
                                     Problems& problems);

/// The same, but it gives as much as could be compiled despite errors, to look at and not to run.
std::shared_ptr<const Game> DraftGame(const GameSource& source, const Vocabulary& vocabulary,
                                      Problems& problems);

}  // namespace statecraft
