#pragma once

#include <expected>
#include <string>

#include "server/game/game.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {

/// Reads the table `commands` of game.toml, but for its conditions. Returns the names of the sort
/// "command": "choose", "choose knight" and so on.
std::vector<std::string> ReadCommands(const Field& field, Game& game);
/// Reads their conditions, once the game's names are known.
void CompileCommands(const Field& field, Game& game, Scope& scope);

/// A command as a player sent it.
struct CommandText {
  std::string name;
  std::string argument;
};

/// One that makes sense.
struct Command {
  size_t type = 0;
  /// A choice's index, a number, or 0 or 1.
  double argument = 0;
  /// Of a command that takes text.
  std::string text;
};

/// The command, or else what is wrong with it.
std::expected<Command, std::string> ParseCommand(std::span<const CommandType> types,
                                                 const CommandText& text);

}  // namespace statecraft
