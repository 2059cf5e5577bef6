#include <benchmark/benchmark.h>

#include <semaphore>

#include "server/fleet/redis_fleet.h"
#include "tests/support/redis_process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

// A server's directory and its link to the fleet, with no workers.
struct FleetServer {
  FleetServer(const RedisProcess& redis, const std::shared_ptr<const GameVersion>& game_version,
              const std::string& id)
      : server(game_version, {.most_players = 1'000'000, .most_rooms = 1'000'000}),
        fleet(RedisUrl::Parse(redis.url()), server, id) {
    fleet.SetAddress({"127.0.0.1", 1});
  }

  ServerState server;
  RedisFleet fleet;
};

// Joins for named rooms that ten other servers keep listed. The arguments are how many rooms there
// are, and how many joins are asked at once.
void JoinThroughTheDirectory(benchmark::State& state) {
  const int64_t rooms = state.range(0);
  const RedisProcess redis;
  const auto game_version = std::make_shared<const GameVersion>(TestGame().Load());
  std::deque<FleetServer> owners;
  for (int i = 0; i < 10; ++i) owners.emplace_back(redis, game_version, std::to_string(i));
  for (int64_t room = 0; room < rooms; ++room)
    owners[room % 10]
        .server.directory.Claim({.player_id = std::to_string(room), .room = std::to_string(room)})
        .value();
  FleetServer asker(redis, game_version, "a");
  // For each to have said twice what it has.
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));

  Random random(1);
  std::counting_semaphore<> answered(0);
  std::atomic<int64_t> sent_on = 0;
  for (auto _ : state) {
    for (int64_t i = 0; i < state.range(1); ++i) {
      asker.fleet.Place({.room = std::to_string(random.Next() % rooms)},
                        [&](const Fleet::Placement& place) {
                          sent_on += std::holds_alternative<ServerContact>(place) ? 1 : 0;
                          answered.release();
                        });
    }
    for (int64_t i = 0; i < state.range(1); ++i) answered.acquire();
  }
  asker.fleet.Leave();
  if (sent_on != state.iterations() * state.range(1)) state.SkipWithError("a room was not found");
  state.SetItemsProcessed(sent_on);
}

BENCHMARK(JoinThroughTheDirectory)
    ->ArgsProduct({{100, 10'000}, {1, 64}})
    ->MinTime(3)
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace statecraft
