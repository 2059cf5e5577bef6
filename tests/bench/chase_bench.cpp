#include <benchmark/benchmark.h>

#include "tests/server/bodies/scenes.h"

namespace statecraft {
namespace {

// 256 m square: 256 rooms with a pillar each, and a doorway in each wall. One doorway in four has a
// door, which opens and shuts every few seconds.
TestGame Maze(int64_t chasers, bool solid) {
  TestGame game{
      .settings = kFromAbove,
      .rows = OpenGround(256, 256),
      .kinds = {
          {"player", "hp = 1\nsize = [0.6, 0.6]\nstates.a.step = [{ do = 'wander', speed = 5 }]"},
          {"mob", Format("hp = 1\nsize = [0.7, 0.6]\nsolid = {}\ncircles.far = 400\n"
                         "states.a.step = [{{ do = 'chase', speed = 3.5, stop_at = 1 }}]",
                         solid)},
          {"door", R"toml(
                  body = "fixed"
                  solid = true
                  states.shut.transitions = [{ to = "open", after = ["2s", "10s"] }]
                  states.open.step = [{ do = "body", solid = false }]
                  states.open.transitions = [{ to = "shut", after = ["5s", "30s"] }])toml"}}};
  Random random(1);
  for (size_t room = 0; room < 256; ++room) {
    const size_t left = room % 16 * 16;
    const size_t top = room / 16 * 16;
    game.rows[top + 8][left + 8] = '#';
    for (const bool upright : {false, true}) {
      const size_t gap = 2 + random.Next() % 11;
      for (size_t i = 0; i < 16; ++i) {
        if (i != gap && i != gap + 1)
          game.rows[top + (upright ? i : 0)][left + (upright ? 0 : i)] = '#';
      }
      const Vec2 corner{static_cast<float>(left + (upright ? 0 : gap)),
                        static_cast<float>(256 - top - (upright ? gap + 2 : 1))};
      if (random.Chance(0.25))
        AddObject(game, "door", {corner, corner + (upright ? Vec2{1, 2} : Vec2{2, 1})});
    }
  }
  game.rows[132][132] = 'P';
  for (int64_t left = chasers; left > 0;) {
    char& cell = game.rows[random.Next() % 256][random.Next() % 256];
    if (cell != '.') continue;
    cell = 'm';
    --left;
  }
  return game;
}

// A minute of play, in which they come from all over the map and pack round their target.
void Chase(benchmark::State& state, bool solid) {
  Simulation room(Maze(state.range(0), solid).Load(), 1);
  room.seats().Add("quarry");
  room.Step();
  std::vector<double> seconds;
  for (auto _ : state) {
    const Time start = Clock::now();
    room.Step();
    seconds.push_back(ToSeconds(Clock::now() - start));
  }
  std::ranges::sort(seconds);
  state.counters["p99"] = seconds[seconds.size() * 99 / 100];
  const auto near = [](const Entity& it) { return it.target_distance < 32; };
  state.counters["within_32m"] = static_cast<double>(std::ranges::count_if(room.entities(), near));
}

BENCHMARK_CAPTURE(Chase, solid, true)
    ->Arg(200)
    ->Arg(2'000)
    ->Iterations(3600)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Chase, spreading, false)
    ->Arg(2'000)
    ->Iterations(3600)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace statecraft
