#include <benchmark/benchmark.h>

#include "server/replication/game_version.h"
#include "shared/base/format.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

// From the files to being ready to serve: the platformer's kinds, on a square map with a floor
// every six rows, and objects of which a third are solid, a third slopes and a third monsters.
void LoadMap(benchmark::State& state) {
  const auto side = static_cast<size_t>(state.range(0));
  Random random(1);
  std::vector<std::string> rows(side, std::string(side, '.'));
  for (size_t y = 5; y < side; y += 6) {
    for (size_t x = 0; x < side; x += 8)
      rows[y].replace(x, std::min<size_t>(6, side - x), std::min<size_t>(6, side - x),
                      random.Chance(0.7) ? '#' : '.');
  }
  rows[4][0] = 'P';
  TestGame game = BundledOn("platformer", rows);
  constexpr std::array kSorts = {
      R"("type": "solid", "width": 2, "height": 1)", R"("type": "goblin")",
      R"("type": "solid", "polygon": [{"x": 0, "y": 0}, {"x": 2, "y": -1}, {"x": 2, "y": 0}])"};
  for (int i = 0; i < state.range(1); ++i) {
    game.objects.push_back(Format(R"({{"id": {}, "x": {}, "y": {}, {}}})", i + 1,
                                  random.Next() % side, random.Next() % side, kSorts[i % 3]));
  }
  const TempFolder folder;
  game.WriteTo(folder);
  const Registry registry = BuiltIns();
  for (auto _ : state) {
    Problems problems;
    const auto loaded = LoadGame({folder.path()}, registry, problems);
    if (!loaded) return state.SkipWithError(problems.Lines().front().c_str());
    const GameVersion ready(loaded);
  }
}

BENCHMARK(LoadMap)->Args({512, 6000})->Args({1619, 60'000})->Unit(benchmark::kMillisecond);

// Crates in a pit, of which some are thrown up again on each step so that none sleeps.
void StepCrates(benchmark::State& state) {
  std::vector<std::string> rows(30, "#" + std::string(50, '.') + "#");
  rows[28][1] = 'P';
  rows.back() = std::string(52, '#');
  TestGame game = BundledOn("platformer", rows);
  for (int i = 0; i < state.range(0); ++i) {
    game.objects.push_back(
        Format(R"({{"type": "crate", "x": {}, "y": {}}})", 4 + i % 40 * 1.15, 28 - i / 40 * 2));
  }
  Arena arena(game);
  uint32_t next = 0;
  double moving = 0;
  for (auto _ : state) {
    for (int i = 0; i < 10; ++i) {
      Entity& crate = *arena.room().Find(arena.room().entities()[next++ % state.range(0)].ref());
      if (crate.body.grounded)
        crate.Drive({static_cast<float>(arena.room().random().Between(-1, 1)), 6});
    }
    arena.Step();
    moving += static_cast<double>(std::ranges::count_if(
        arena.room().entities(), [](const Entity& it) { return it.body.velocity != Vec2{}; }));
  }
  state.counters["awake"] = benchmark::Counter(moving, benchmark::Counter::kAvgIterations);
}

BENCHMARK(StepCrates)->Arg(200)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace statecraft
