#include <benchmark/benchmark.h>

#include "client/core/scene.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

// All of a client's work for a frame of random play: receiving, predicting, sending and sampling.
void ClientFrame(benchmark::State& state, const char* folder, bool predicts) {
  Match match(LoadFromSource(folder), {.faults = {LinkFaults::OneWay(200)}});
  TestClient& client = match.Join({.before_frame = RandomPlay(1), .predicts = predicts});
  Duration server{};
  Time resumed;
  match.on_step = [&] { server += Clock::now() - resumed; };
  std::vector<EntityPose> poses;
  for (auto _ : state) {
    const Time start = Clock::now();
    client->Update(match.now());
    SampleScene(client.client(), poses);
    resumed = Clock::now();
    match.Run(1);
    state.SetIterationTime(ToSeconds(Clock::now() - start - std::exchange(server, {})));
  }
}

BENCHMARK_CAPTURE(ClientFrame, platformer, "shared/games/platformer", true)
    ->UseManualTime()
    ->Iterations(7200);
BENCHMARK_CAPTURE(ClientFrame, dungeon, "shared/games/dungeon", true)
    ->UseManualTime()
    ->Iterations(7200);
BENCHMARK_CAPTURE(ClientFrame, unpredicted, "shared/games/platformer", false)
    ->UseManualTime()
    ->Iterations(7200);

}  // namespace
}  // namespace statecraft
