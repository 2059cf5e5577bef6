// game.toml or a kind's file, in a game with a small map.
#include "tests/fuzz/fuzzed_game.h"

namespace statecraft {
namespace {

void Try(Bytes input) {
  const auto with_settings = [](const std::string& settings) {
    return TestGame{.settings = settings + "buttons = ['jump', 'attack', 'run', 'dash', 'cast']",
                    .rows = {"..........", ".P.x...s..", "##########"},
                    .kinds = {{"slime", "hp = 9\nparams.alarm = 'trigger'\n[states.a]"},
                              {"x", "[states.a]"},
                              {"room", "[states.lobby]"}}};
  };
  static const FuzzedGame settings(with_settings(""));
  static const FuzzedGame side(with_settings(""));
  static const FuzzedGame above(with_settings("view = 'top_down'\n"));
  const std::string_view text = AsText(input);
  if (text.contains("map") && !text.contains("states")) return settings.Try("game.toml", text);
  static const FuzzedGame ruled(with_settings("commands.restart = {}\n"));
  if (text.contains("lobby]")) return ruled.Try("kinds/room.toml", text);
  (text.size() % 2 == 0 ? side : above).Try("kinds/x.toml", text);
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
