#include <benchmark/benchmark.h>

#include "shared/machine/runner.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

// A hunter at rest: four conditions on three levels, none of which holds.
constexpr const char* kMachine = R"toml(
  hp = 50
  params = { chase_range = 5 }
  any_state = [{ to = "busy", when = "hp <= 0" }]
  [states.calm]
  transitions = [{ to = "busy", when = "target_distance <= chase_range" }, { to = "busy", when = "was_hit" }]
  [states.calm.idle]
  transitions = [{ to = "busy", after = ["80000s", "86000s"] }]
  [states.busy])toml";

// Eleven nodes, of which seven are visited on each step.
constexpr const char* kTree = R"toml(
  hp = 50
  [states.think]
  tree = { selector = [
    { sequence = [{ condition = "hp < 10" }, { do = "flee", speed = 3 }] },
    { sequence = [{ condition = "target_distance < 1" }, { do = "hit", damage = 1 }] },
    { sequence = [{ wait = ["1s", "3s"] }, { do = "face", toward = "back" }, { wait = "1s" }] },
  ] })toml";

void StepEach(benchmark::State& state, const char* kind) {
  TestGame source{.kinds = {{"thing", kind}}};
  source.objects.assign(state.range(0), R"({"type": "thing", "x": 30, "y": 3})");
  Simulation room(source.Load(), 1);
  room.Step();
  std::vector<Entity*> entities;
  for (const Entity& entity : room.entities()) entities.push_back(room.Find(entity.ref()));
  for (auto _ : state) {
    // The rest of the step moves the clock on, and is not timed.
    room.Step();
    const Time start = Clock::now();
    for (Entity* entity : entities) StepMachines(*entity);
    state.SetIterationTime(ToSeconds(Clock::now() - start));
  }
  state.counters["each"] = benchmark::Counter(
      static_cast<double>(entities.size()),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

BENCHMARK_CAPTURE(StepEach, machine, kMachine)->Arg(1'000)->Arg(99'000)->UseManualTime();
BENCHMARK_CAPTURE(StepEach, tree, kTree)->Arg(1'000)->Arg(99'000)->UseManualTime();

}  // namespace
}  // namespace statecraft
