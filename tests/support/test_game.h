#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/actions/registry.h"
#include "server/game/load_game.h"
#include "server/simulation/simulation.h"
#include "tests/support/folders.h"

namespace statecraft {

/// A small game, written out in a test.
struct TestGame {
  /// game.toml, but for the map.
  std::string settings = R"(buttons = ["jump", "attack", "run"])";
  /// Rows from the top. '#' is solid, '=' is half a metre high, '-' one-way, 'H' a ladder, 'P' is a
  /// start, and a lower-case letter is the kind with that initial. The default is a floor 1 m up,
  /// with a start at (2.5, 1).
  std::vector<std::string> rows = {std::string(40, '.'), std::string(40, '.'),
                                   "..P" + std::string(37, '.'), std::string(40, '#')};
  /// TOML by name. A player that stands still is added if there is none.
  std::map<std::string, std::string> kinds;
  /// More Tiled objects, as JSON, with 1 pixel to the metre.
  std::vector<std::string> objects;
  /// Any other files, by path.
  std::map<std::string, std::string> files;

  /// Its map, for another game to have as a further one.
  std::string Map() const;
  void WriteTo(const TempFolder& folder) const;
  /// Throws std::runtime_error, with the problems, if it has an error.
  std::shared_ptr<const Game> Load(const Registry& registry = BuiltIns()) const;
  /// What `check` would say, without its notes and the folder's path.
  std::vector<std::string> Check() const;
};

/// A game in the checkout, such as "shared/games/dungeon".
std::shared_ptr<const Game> LoadFromSource(const std::string& folder);

/// A bundled game's kinds and settings, on a map of the test's own.
TestGame BundledOn(const std::string& name, std::vector<std::string> rows);

}  // namespace statecraft
