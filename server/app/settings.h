#pragma once

#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace statecraft {

/// Gives each of a parsed command's options that was not on the command line its value from the
/// environment, where --max-players is STATECRAFT_MAX_PLAYERS, or else from the TOML `file`, where
/// it is max_players. `file` may be empty. A key that `whole` does not have either is an error.
/// Throws std::runtime_error, naming the variable or the line.
void ApplySettings(CLI::App& command, const CLI::App& whole, const std::string& file);

}  // namespace statecraft
