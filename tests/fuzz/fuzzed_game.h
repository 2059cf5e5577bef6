#pragma once

#include <string>
#include <string_view>

#include "server/replication/feed.h"
#include "server/replication/game_version.h"
#include "shared/transport/keys.h"
#include "tests/support/test_game.h"

namespace statecraft {

/// A game on disk, one file of which a fuzzer writes over and over.
class FuzzedGame {
 public:
  explicit FuzzedGame(const TestGame& game) { game.WriteTo(folder_); }

  /// Loads the game with this file in it and, if it is accepted, plays it a little.
  void Try(const std::string& file, std::string_view content) const {
    folder_.Write(file, content);
    Problems problems;
    const std::shared_ptr<const Game> game = LoadGame({folder_.path()}, registry_, problems);
    problems.Lines();
    if (!game) return;
    const GameVersion game_version(game);
    Simulation room(game, 1);
    Feed feed(room);
    const PlayerId player = room.seats().Add("");
    for (uint16_t step = 0; step < 16; ++step) {
      room.SetInput(player, {.held = step, .pressed = step, .stick_x = 127}, 0);
      if (step == 4) room.seats().AddCommand(player, {"restart"});
      room.Step();
      if (step == 8) {
        feed.Capture();
        room.Reload(game);
      }
      feed.Capture();
    }
  }

 private:
  TempFolder folder_;
  Registry registry_ = BuiltIns();
};

}  // namespace statecraft
