#include <gtest/gtest.h>

#include "client/core/scene.h"
#include "tests/support/auditor.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

std::shared_ptr<const Game> TwoMaps() {
  TestGame game{.settings = "maps = ['cave.tmj']\nload_time = '3s'\ncommands.go = {}",
                .rows = {"P.s.s.s.s.", "##########"}};
  game.kinds = {{"slime", "states.a.step = [{ do = 'patrol', speed = 2 }]"},
                {"bat", "states.a.step = [{ do = 'patrol', speed = 3 }]"},
                {"room", R"toml(
      params.trips = { type = "int", share = "everyone" }
      states.a.step = [
        { do = "add", param = "trips", when = "command(go)" },
        { do = "travel", map = "cave", when = "command(go) and on_map(map)" },
        { do = "travel", map = "map", when = "command(go) and on_map(cave)" },
      ])toml"}};
  game.files["cave.tmj"] =
      TestGame{.rows = {"P.b.b.b.....", "############"}, .kinds = game.kinds}.Map();
  return game.Load();
}

TEST(Scenes, AChangeOfMapAtTwentyPercentLossLeavesNothingOfTheOldMapOnAnyClient) {
  const auto game = TwoMaps();
  ForAllSeeds(10, [&](Random& random) {
    const TempFolder cache;
    Match match(game,
                {.seed = random.Next(), .faults = {milliseconds(30), milliseconds(60), 0.2, 0.1}});
    Auditor auditor(match);
    std::vector<TestClient*> clients = {&match.Join(), &match.Join({.asset_cache = cache.path()}),
                                        &match.Join()};
    for (TestClient* client : clients) {
      client->on_snapshot = [](Client& it) {
        for (const auto& [slot, entity] : it.replica().entities())
          EXPECT_NE(entity.kind->name, it.catalog().map == "cave" ? "slime" : "bat");
      };
    }
    // Some of them before the last has been loaded.
    for (int trip = 0; trip < 7; ++trip) {
      (*clients[trip % 3])->Command("go");
      match.Run(static_cast<int>(random.Next() % 120));
    }
    match.Run(600);
    for (TestClient* client : clients) {
      auditor.CompareAll((*client)->replica());
      EXPECT_EQ((*client)->catalog().map, match.room().map().name);
      EXPECT_EQ(ShownValue(*SampleRoom(client->client())->entity, kBuiltInValues,
                           (*client)->replica().step()),
                match.room().own()->Get("trips"));
    }
    EXPECT_EQ(match.counters().joins, 3);
  });
}

TEST(Scenes, TheRoomWaitsABoundedTimeForAClientThatDoesNotLoad) {
  Match match(TwoMaps());
  TestClient& quick = match.Join();
  TestClient& slow = match.Join();
  TestClient& elsewhere = match.Join({.room = "other"});
  slow.down.faults().loss = 1;
  quick->Command("go");
  match.Run(10);
  const uint32_t step = match.room().step();
  const uint32_t others = elsewhere->replica().step();
  match.Run(160);
  EXPECT_EQ(match.room().step(), step);
  EXPECT_EQ(elsewhere->replica().step(), others + 160);
  EXPECT_FALSE(quick->reconnecting());
  match.Run(30);
  EXPECT_GT(quick->replica().step(), step);
  slow.down.faults().loss = 0;
  match.Run(120);
  EXPECT_EQ(slow->catalog().map, "cave");
  EXPECT_TRUE(slow.Sees(quick.id()));
}

}  // namespace
}  // namespace statecraft
