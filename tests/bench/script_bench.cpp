#include <benchmark/benchmark.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

void HandlerCall(benchmark::State& state, const char* body) {
  Arena arena(TestGame{.kinds = {{"slime",
                                  "hp = 50\nscript = 's.lua'\nparams = { attack = 9, defence = 3, "
                                  "bag = { type = 'table', value = { a = 1, b = 2, c = 3 } } }"}},
                       .files = {{"s.lua", std::string("return { on_hit = function(self, hit) ") +
                                               body + " end }"}}});
  Entity& slime = arena.Spawn("slime", {20, 1});
  RoomScripts& scripts = *arena.room().scripts();
  for (auto _ : state) {
    scripts.BeginStep();
    benchmark::DoNotOptimize(scripts.OnHit(slime, slime, 1));
  }
  if (!scripts.TakeNotes().empty()) state.SkipWithError("the script failed");
  state.counters["KiB"] = static_cast<double>(scripts.bytes()) / 1024;
}

BENCHMARK_CAPTURE(HandlerCall, damage, "hit.damage = hit.from.attack - self.defence");
BENCHMARK_CAPTURE(HandlerCall, write, "self.attack = self.attack + 1");
BENCHMARK_CAPTURE(HandlerCall, action, "self:heal{ amount = hit.damage }");
BENCHMARK_CAPTURE(HandlerCall, table, "self.bag.a = self.bag.a + 1");

void OpenVillage(benchmark::State& state) {
  const std::shared_ptr<const Game> game = LoadFromSource("shared/games/village");
  size_t bytes = 0;
  for (auto _ : state) bytes = Simulation(game, 1).scripts()->bytes();
  state.counters["KiB"] = static_cast<double>(bytes) / 1024;
}

BENCHMARK(OpenVillage)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace statecraft
