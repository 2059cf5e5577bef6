// The text of a condition or a number, in a kind that has something of every sort to name.
#include <nlohmann/json.hpp>

#include "tests/fuzz/fuzzed_game.h"

namespace statecraft {
namespace {

void Try(Bytes input) {
  static const FuzzedGame game({.settings = "buttons = ['jump', 'attack', 'run']\ncommands = { "
                                            "ready = {}, choose.takes = ['mage'] }",
                                .kinds = {{"room", "params.wave = 1\n[states.lobby]"}}});
  const std::string quoted =
      nlohmann::json(AsText(input)).dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore);
  game.Try("kinds/player.toml",
           R"(
      hp = 9
      params = { speed = 2, angry = false, alarm = "trigger" }
      cooldowns.dash = "1s"
      circles = { sight = 8, attack = 1 }
      initial = "idle"
      states.dead.external = true
      [states.idle]
      )" +
               (input.size() % 4 != 0 ? "transitions = [{ to = 'dead', when = " + quoted
                                      : "step = [{ do = 'move', speed = " + quoted) +
               " }]");
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
