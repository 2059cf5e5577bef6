#include "client/core/scene.h"

#include <gmock/gmock.h>

#include "client/load/random_player.h"
#include "tests/support/auditor.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;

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

TEST(Commands, AreAnsweredAndLimitedAndAFloodIsKicked) {
  Match match(LoadFromSource("shared/games/siege"), {.faults = {milliseconds(20), {}, 0.2}});
  TestClient& player = match.Join();
  TestClient& watcher = match.Join({.spectate = true});
  player->Command("choose", "mage");
  player->Command("restart");
  watcher->Command("ready");
  match.Run(120);
  EXPECT_EQ(player->bulletin().TakeAnswer()->refusal, "");
  EXPECT_EQ(player->bulletin().TakeAnswer()->refusal, "the siege is not over");
  EXPECT_EQ(watcher->bulletin().TakeAnswer()->refusal, "spectators cannot send commands");
  EXPECT_EQ(player->replica().own()->kind->name, "mage");

  player.SetLoss(0);
  for (int i = 0; i < 14; ++i) player->Command("choose", "monk");
  match.Run(60);
  std::map<std::string, int> answers;
  while (const auto answer = player->bulletin().TakeAnswer()) ++answers[answer->refusal];
  EXPECT_EQ(answers,
            (std::map<std::string, int>{{"", 10}, {"you are sending commands too fast", 4}}));
  for (int i = 0; i < 100; ++i) player->Command("x");
  match.Run(60);
  EXPECT_EQ(player->ending()->reason, Ending::Reason::kKicked);
}

TEST(Rooms, TheRosterAndTheListFollowTheRoomAndALockKeepsNewPlayersOut) {
  Match match(LoadFromSource("shared/games/siege"));
  TestClient& ada = match.Join({.name = "Ada", .wants_roster = true});
  TestClient& bob = match.Join({.name = "Bob"});
  match.Join({.name = "Eve", .spectate = true});
  bob.SetLoss(1);
  ada->Command("ready");
  match.Run(180);
  const std::vector<RosterMember>& roster = ada->bulletin().roster();
  ASSERT_EQ(roster.size(), 3);
  EXPECT_EQ(std::tuple(roster[0].name, roster[0].entity, roster[1].away, roster[2].spectator),
            std::tuple("Ada", ada.id(), true, true));

  match.room().set_locked(true);
  match.Run(1);
  TestClient& browser = match.Connect({.lists_rooms = true});
  TestClient& late = match.Connect({.room = "room-1"});
  EXPECT_EQ(match.Join()->room(), "room-2");
  const ListedRoom listed = browser->bulletin().rooms()->at(0);
  EXPECT_EQ(std::tuple(listed.players, listed.locked, listed.state), std::tuple(2, true, "rest"))
      << "one who is away holds nobody up";
  EXPECT_THAT(late->ending()->message, HasSubstr("is locked"));
}

TEST(Bots, GetPastALobby) {
  Match match(LoadFromSource("shared/games/siege"));
  for (uint64_t seed = 0; seed < 4; ++seed) {
    match.Join(
        {.before_frame = [player = RandomPlayer(seed)](Client& client, uint32_t frame) mutable {
          player.Play(client.catalog(), frame, client.controls());
        }});
  }
  match.Run(40 * 60);
  EXPECT_GE(match.room().own()->Get("wave"), 1);
}

}  // namespace
}  // namespace statecraft
