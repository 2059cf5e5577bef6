// A Tiled map, as JSON or XML.
#include "tests/fuzz/fuzzed_game.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const statecraft::FuzzedGame game({.kinds = {{"crate", "body = 'crate'\n[states.a]"},
                                                      {"lift", "body = 'platform'\n[states.a]"},
                                                      {"slime", "params.speed = 1\n[states.a]"}}});
  game.Try("map.tmj", statecraft::AsText({data, size}));
  return 0;
}
