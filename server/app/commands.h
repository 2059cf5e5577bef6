#pragma once

// What the server's subcommands do. Each returns the exit status, or throws std::runtime_error.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "server/access/bans.h"
#include "server/actions/registry.h"
#include "server/game_tests/run_tests.h"
#include "shared/machine/graph.h"

namespace statecraft {

struct GameChoice {
  /// A folder, or a bundled game's name.
  std::string game = "platformer";
  std::string map;
};

/// What was installed with the program: the bundled games and the web player.
std::filesystem::path SharedFolder();
/// The folder of a game. Throws if there is none.
std::filesystem::path FindGame(const std::string& game);

/// To standard error.
void PrintProblems(const Problems& problems);

/// Loads a game, and prints its problems to standard error. Null if it has an error.
std::shared_ptr<const Game> OpenGame(const GameChoice& choice, const Registry& registry,
                                     bool for_tests = false);

int RunTests(const GameChoice& choice, const GameTestOptions& options, const Registry& registry);
/// Prints definitions for the Lua language server.
int PrintTypes(const GameChoice& choice, const Registry& registry);

int Check(const GameChoice& choice, const Registry& registry);

int Graph(const Game& game, const std::string& kind, GraphFormat format);

struct InspectOptions {
  /// A map, a sheet or a game.
  std::string file;
  /// Whose kinds and selectors to read a map with.
  std::string game = "platformer";
  bool json = false;
  /// A file, or empty for standard output.
  std::optional<std::string> svg;
};

int Inspect(const InspectOptions& options, const Registry& registry);

/// What the server takes as solid in a game's first map, and where things spawn.
std::string DrawMap(const Game& game);

/// Copies a game to a new folder, with another map if `from` names one.
int NewGame(const std::filesystem::path& folder, const GameChoice& from, const Registry& registry);

/// Plays a recording again, and checks each step against it.
int VerifyReplay(const std::filesystem::path& file, const Registry& registry);
/// Copies a recording, with the files that it shares with others.
int PackReplay(const std::filesystem::path& file, const std::filesystem::path& copy);

struct TokenOptions {
  std::string secret_file;
  std::string player;
  std::string room;
  double seconds = 3600;
};
int PrintToken(const TokenOptions& options);

/// Makes the change, if it names anybody, and lists the bans.
int Ban(const std::string& state_folder, const BanChange& change);

/// Prints the server's public key, making it if need be.
int PrintKey(const std::string& state_folder);

struct SimulateOptions {
  /// One for each player.
  std::vector<std::string> scripts;
  std::optional<double> seconds;
  uint64_t seed = 0;
  bool explain = false;
};

int Simulate(const std::shared_ptr<const Game>& game, const SimulateOptions& options);

}  // namespace statecraft
