// An Aseprite sheet.
#include "tests/fuzz/fuzzed_game.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const statecraft::FuzzedGame game(
      {.kinds = {{"player", "sheet = 'sheet.json'\nstates.idle.clip = 'idle'"}}});
  game.Try("sheet.json", statecraft::AsText({data, size}));
  return 0;
}
