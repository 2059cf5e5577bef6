#include <gmock/gmock.h>

#include "server/host/host.h"
#include "shared/machine/timeline.h"
#include "tests/support/auditor.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

TestGame Slimes(const std::string& slime) {
  return {.rows = {"P.........s.........c...", std::string(24, '#')},
          .kinds = {{"slime", slime}, {"coin", "[states.a]"}}};
}

TEST(Reload, WhatIsAboutToAppearStillDoes) {
  const TestGame game = Slimes("states.a.enter = [{ do = 'spawn', kind = 'coin' }]");
  Arena arena(game);
  ASSERT_EQ(arena.Count("coin"), 1);
  TestGame more = game;
  more.rows[0][3] = 'c';
  arena.room().Reload(more.Load());
  arena.room().Reload(more.Load());
  arena.Step();
  EXPECT_EQ(arena.Count("coin"), 3);
}

TEST(Reload, EntitiesKeepTheirStatesTimesAndChangedValuesAndTakeNewSettings) {
  Arena arena(Slimes(R"toml(
      hp = 10
      params = { speed = 1, anger = 0 }
      clips.Walk = "2s"
      states.idle.transitions = [{ to = "walk", after = "0.5s" }]
      [states.walk]
      clip = "Walk"
      enter = [{ do = "add", param = "anger" }]
      step = [{ do = "patrol", speed = "speed" }]
      transitions = [{ to = "idle", after = "9s" }])toml"));
  arena.Step(60);
  const Entity before = arena["slime"];
  const double phase = PhaseOf(arena["slime"], 0);
  arena.room().Reload(Slimes(R"toml(
      hp = 50
      params = { luck = 4, anger = 7, speed = 3 }
      clips.Walk = "2s"
      [states.sleep]
      [states.awake.walk]
      clip = "Walk"
      enter = [{ do = "add", param = "anger" }]
      step = [{ do = "patrol", speed = "speed" }]
      transitions = [{ to = "sleep", after = "1s" }])toml")
                          .Load());
  const Entity& after = arena["slime"];
  EXPECT_EQ(std::tuple(after.id, after.body.feet.x, StateName(after), after.hp),
            std::tuple(before.id, before.body.feet.x, "walk", 50));
  EXPECT_EQ(std::tuple(after.Get("speed"), after.Get("anger"), after.Get("luck")),
            std::tuple(3, 1, 4));
  EXPECT_NEAR(PhaseOf(after, 0), phase, 1e-6);
  arena.Step();
  EXPECT_EQ(arena["slime"].body.velocity.x, 3);
  EXPECT_EQ(arena.StepUntilState("slime", "sleep"), 29);
}

TEST(Reload, ObjectsComeAndGoWithTheMapButWhatWasTakenStaysTaken) {
  TestGame game = Slimes("[states.a]");
  Arena arena(game);
  arena.room().Remove(arena["coin"]);
  arena.Step();
  const uint32_t player = arena.player().id;
  game.rows[0] = "P...b....b..........c...";
  game.kinds["bat"] = "[states.a]";
  game.kinds.erase("slime");
  game.kinds["room"] = "[states.open]";
  arena.room().Reload(game.Load());
  arena.Step();
  EXPECT_EQ(std::tuple(arena.Count("bat"), arena.Count("coin"), arena.Count("room"),
                       arena.room().present().size()),
            std::tuple(2, 0, 1, 4));
  EXPECT_EQ(arena.player().id, player);
}

TEST(Reload, AJourneyThatHasBegunKeepsItsEntrance) {
  TestGame game{.settings = "maps = ['cave.tmj']"};
  game.kinds["player"] =
      "states.a.enter = [{ do = 'travel', map = 'cave', to = 'mouth', when = 'not on_map(cave)' }]";
  game.files["cave.tmj"] = TestGame{.objects = {R"({"name": "mouth", "x": 12, "y": 1})"}}.Map();
  Arena arena(game);
  ASSERT_EQ(arena.room().map().name, "map");
  game.objects = {R"({"name": "another", "x": 3, "y": 1})"};
  arena.room().Reload(game.Load());
  arena.Step();
  EXPECT_EQ(arena.room().map().name, "cave");
  EXPECT_NEAR(arena.player().body.feet.x, 12, 0.01);
}

TEST(Reload, EvenToAWhollyDifferentGameDisconnectsNobodyAndReplicasAgree) {
  Match match(LoadFromSource("shared/games/platformer"),
              {.faults = {milliseconds(20), milliseconds(30), 0.1}});
  Auditor auditor(match);
  std::vector<TestClient*> clients(4);
  uint64_t seed = 0;
  for (TestClient*& joined : clients) joined = &match.Join({.before_frame = RandomPlay(seed++)});
  // The auditor's copies point into them.
  std::vector<std::shared_ptr<const GameVersion>> kept = {match.server().game_version()};
  for (const std::string name :
       {"platformer", "dungeon", "dungeon", "siege", "siege", "platformer"}) {
    match.Run(200);
    match.server().Reload(kept.emplace_back(
        std::make_shared<const GameVersion>(LoadFromSource("shared/games/" + name))));
    match.Run(120);
    for (TestClient* client : clients) {
      ASSERT_EQ((*client)->catalog().game, name);
      ASSERT_NE((*client)->replica().own(), nullptr);
      auditor.CompareTold((*client)->replica());
    }
  }
  EXPECT_EQ(auditor.snapshots(), 6 * 4) << "each client is compared after each reload";
  EXPECT_EQ(match.counters().joins + match.counters().resumes, 4);
}

}  // namespace
}  // namespace statecraft
