#include <benchmark/benchmark.h>

#include "client/load/random_player.h"
#include "server/replication/snapshot_writer.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

// A full room of random players with its snapshots, but no encryption and no sockets.
class BusyRoom {
 public:
  BusyRoom(const std::shared_ptr<const Game>& game, uint64_t seed)
      : room_(game, seed), feed_(room_) {
    catalog_.top_down = game->top_down;
    catalog_.buttons.resize(game->buttons.size());
    for (uint32_t i = 0; i < game->room_size; ++i)
      seats_.push_back({room_.seats().Add("bot"), RandomPlayer(Mix(seed, i))});
  }

  void Step(SnapshotWriter& writer) {
    for (Seat& seat : seats_) {
      seat.bot.Play(catalog_, room_.step(), seat.controls);
      room_.SetInput(seat.id, seat.controls.TakeFrame(), 0);
    }
    room_.Step();
    feed_.Capture();
    if (room_.step() % kStepsPerSnapshot != 0) return;
    for (Seat& seat : seats_) {
      const Entity& character = *room_.Find(room_.player(seat.id).character);
      benchmark::DoNotOptimize(
          writer.Write(feed_, {character.body.feet, character.slot}, seat.viewpoint));
      seat.viewpoint.Acknowledge(room_.step());
    }
  }

 private:
  struct Seat {
    PlayerId id;
    RandomPlayer bot;
    Controls controls;
    Viewpoint viewpoint;
  };

  Simulation room_;
  Feed feed_;
  Catalog catalog_;
  std::vector<Seat> seats_;
};

void PlayASecond(benchmark::State& state, const char* folder) {
  const std::shared_ptr<const Game> game = LoadFromSource(folder);
  std::deque<BusyRoom> rooms;
  while (std::ssize(rooms) * game->room_size < state.range(0))
    rooms.emplace_back(game, rooms.size());
  SnapshotWriter writer;
  for (auto _ : state) {
    for (uint32_t step = 0; step < kStepsPerSecond; ++step) {
      for (BusyRoom& room : rooms) room.Step(writer);
    }
  }
  state.counters["player-second"] =
      benchmark::Counter(static_cast<double>(state.range(0)),
                         benchmark::Counter::kIsIterationInvariantRate |
                             benchmark::Counter::kAvgThreads | benchmark::Counter::kInvert);
}

BENCHMARK_CAPTURE(PlayASecond, rooms, "tests/bench/games/rooms")->Arg(16)->Arg(1024);
// Each thread has its own 1,024 players, so two that scale fully take half the time a second.
BENCHMARK_CAPTURE(PlayASecond, workers, "tests/bench/games/rooms")
    ->Arg(1024)
    ->ThreadRange(1, 2)
    ->UseRealTime();
BENCHMARK_CAPTURE(PlayASecond, crowd, "tests/bench/games/crowd")->Arg(512);
BENCHMARK_CAPTURE(PlayASecond, platformer, "shared/games/platformer")->Arg(1024);
BENCHMARK_CAPTURE(PlayASecond, dungeon, "shared/games/dungeon")->Arg(1024);

}  // namespace
}  // namespace statecraft
