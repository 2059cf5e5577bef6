#include <gtest/gtest.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

constexpr const char* kSwordsman = R"toml(
  size = [0.8, 1.6]
  hp = 100
  states.idle.transitions = [{ to = "swing", when = "pressed(attack)" }]
  states.swing.enter = [{ do = "hit", damage = 10, size = [1, 1], offset = [1, 0] }]
  states.swing.transitions = [{ to = "idle", after = "0.1s" }])toml";

TestGame Duel() {
  TestGame game;
  game.kinds = {{"player", kSwordsman}, {"runner", "hp = 100\nsize = [0.5, 2]\n[states.go]"}};
  return game;
}

// Recordings hold these hashes, so one that changes means that old recordings no longer verify.
// Unless only the game's files have changed, see kRulesVersion.
TEST(Simulation, EachBundledGameEndsOnItsPinnedHash) {
  const std::map<std::string, uint64_t> pinned = {{"platformer", 0xBF0EA5193B5E2588},
                                                  {"dungeon", 0x1342A9EB0178F314},
                                                  {"siege", 0x5702D8E07204C587}};
  for (const auto& [name, hash] : pinned) {
    Arena arena(LoadFromSource("shared/games/" + name), 7);
    Random input(7);
    if (name == "siege") arena.Command("ready");
    for (int step = 0; step < 3600; ++step) {
      if (input.Chance(0.03)) {
        const auto x = static_cast<float>(input.Between(-0.7, 1));
        arena.controls().SetStick({x, static_cast<float>(input.Between(-1, 1))});
      }
      if (input.Chance(0.05)) arena.controls().Tap(input.Next() % 4);
      arena.Step();
    }
    EXPECT_EQ(HashOf(arena.room()), hash) << name;
  }
}

TEST(Simulation, TheSameSeedAndInputsGiveTheSameHashAtEveryStep) {
  for (const char* folder : {"shared/games/platformer", "shared/games/dungeon"}) {
    const auto hashes = [&](uint64_t seed) {
      Arena arena(LoadFromSource(folder), seed);
      Random input(5);
      std::vector<uint64_t> all;
      for (int step = 0; step < 1800; ++step) {
        if (input.Chance(0.03))
          arena.controls().SetStick({static_cast<float>(input.Between(-0.5, 1)), 0});
        if (input.Chance(0.05)) arena.controls().Tap(input.Next() % 4);
        arena.Step();
        all.push_back(HashOf(arena.room()));
      }
      return all;
    };
    EXPECT_TRUE(hashes(1) == hashes(1));
    EXPECT_NE(hashes(1).back(), hashes(2).back());
  }
}

TEST(Hits, MirrorWithFacing) {
  Arena arena(Duel());
  const EntityRef left = arena.Spawn("runner", {1.5F, 1}).ref();
  const EntityRef right = arena.Spawn("runner", {3.5F, 1}).ref();
  arena.player().Face({-1, 0});
  arena.Tap("attack");
  arena.Step();
  EXPECT_EQ(arena.room().Find(left)->hp, 90);
  EXPECT_EQ(arena.room().Find(right)->hp, 100);
}

TEST(Hits, KnockBackAndGrantInvulnerableTime) {
  TestGame game = Duel();
  game.kinds["fire"] =
      "size = [30, 30]\nbody = 'fixed'\n"
      "states.on.step = [{ do = 'hit', damage = 1, every = 0, invulnerable = '0.5s', knockback = "
      "[3, 4] }]";
  Arena arena(game);
  arena.Spawn("fire", {5, 1});
  arena.Step();
  EXPECT_EQ(arena.player().body.velocity.x, -3);
  EXPECT_EQ(arena.player().body.velocity.y, 4);
  arena.Step(89);
  EXPECT_EQ(arena.player().hp, 97);
}

// The runner leaves the sword's box at 12 m/s, and the swing comes `late` steps after its last one
// inside.
bool SwingLands(uint32_t gap, int late, bool teleported = false) {
  Arena arena(Duel());
  arena.set_view_gap(gap);
  arena.Step(20);
  Entity& runner = arena.Spawn("runner", {0.5F, 1}, {12, 0});
  arena.StepUntil([&] { return runner.body.Bounds().low.x + 0.2F >= 4; });
  if (teleported) arena.room().Teleport(runner, {30, 1});
  arena.Step(late - 1);
  arena.Tap("attack");
  arena.Step();
  return runner.hp < 100;
}

TEST(LagCompensation, RewindsTargetsByTheGapAlone) {
  EXPECT_FALSE(SwingLands(0, 1));
  EXPECT_TRUE(SwingLands(6, 6));
  EXPECT_FALSE(SwingLands(6, 7));
}

TEST(LagCompensation, GoesBackAQuarterOfASecondAtMost) {
  EXPECT_TRUE(SwingLands(1000, 15));
  EXPECT_FALSE(SwingLands(16, 16));
  EXPECT_FALSE(SwingLands(1000, 16));
}

TEST(LagCompensation, NeverGoesBackAcrossATeleport) { EXPECT_FALSE(SwingLands(6, 3, true)); }

TEST(Simulation, ARunawaySpawnerStopsAtTheLimits) {
  TestGame game{.settings = "spawn_limit = 1500"};
  game.kinds["rabbit"] =
      "hp = 1\nstates.breed.step = [{ do = 'spawn', kind = 'rabbit', count = 1e9 }, { do = 'heal', "
      "amount = 1, who = 'allies', radius = 99 }]";
  Arena arena(game);
  arena.Spawn("rabbit", {20, 1});
  arena.Step();
  EXPECT_EQ(arena.Count("rabbit"), 1 + Room::kMostSpawnsPerStep);
  arena.Step(8);
  EXPECT_EQ(arena.Count("rabbit"), 1500);
}

TEST(Simulation, WildArithmeticStaysFinite) {
  TestGame game;
  game.kinds["wild"] = R"(
    params = { n = 9, zero = 0 }
    [states.a]
    step = [{ do = "set", param = "n", value = "n * n * n - 1 / zero" }, { do = "dash", speed = "n" }, { do = "score", amount = "n" }])";
  Arena arena(game);
  const Entity& wild = arena.Spawn("wild", {5, 1});
  arena.Step(100);
  EXPECT_EQ(wild.Get("n"), kLargestValue);
  EXPECT_EQ(wild.score, INT32_MAX);
  EXPECT_NEAR(wild.body.feet.x, 39.5, 0.01);
}

TEST(Teams, PlayersAreSharedOutAndStartOnTheirOwnSide) {
  TestGame game{
      .settings = "teams = ['red', 'blue']\nplayer_teams = ['red', 'blue']",
      .rows = {"..........", "##########"},
      .objects = {
          R"({"type": "player", "x": 9, "y": 1, "properties": [{"name": "team", "value": "blue"}]})",
          R"({"type": "player", "x": 1, "y": 1, "properties": [{"name": "team", "value": "red"}]})"}};
  game.kinds["player"] = R"toml(
    hp = 1
    states.a.enter = [{ do = "score", amount = 2, when = "on_team(blue)" }]
    states.a.transitions = [{ to = "turncoat", when = "team_score(blue) == 4 and on_team(red)" }]
    states.turncoat.enter = [{ do = "join_team", team = "blue" }])toml";
  Arena arena(game);
  for (int i = 0; i < 3; ++i) arena.room().seats().Add("");
  arena.Step();
  for (const Entity& entity : arena.room().entities()) {
    EXPECT_EQ(entity.team, entity.slot % 2);
    EXPECT_EQ(entity.body.feet.x, entity.team == 0 ? 1 : 9);
  }
  arena.Step();
  EXPECT_EQ(arena.player().team, 1);
}

TEST(Pickups, GoToTheNearestTakerOnce) {
  TestGame game;
  game.kinds = {
      {"player", "hp = 1\nparams.keys = { type = 'int' }\n[states.a]"},
      {"key", "body = 'fixed'\nstates.a.step = [{ do = 'pick_up', param = 'keys', amount = 2 }]"}};
  Arena arena(game);
  arena.room().seats().Add("");
  arena.Step();
  arena.room().Teleport(arena.player(), {2.9F, 1});
  arena.Spawn("key", {3, 1});
  arena.Step(5);
  EXPECT_EQ(arena.player().Get("keys"), 2);
  EXPECT_EQ(arena.room().entities()[1].Get("keys"), 0);
  EXPECT_EQ(arena.Count("key"), 0);
}

}  // namespace
}  // namespace statecraft
