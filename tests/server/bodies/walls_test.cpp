#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/server/bodies/scenes.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

// A player at (2.5, 2.5), and a door across the map from x = 5 to 6.
TestGame BehindADoor(const std::string& player, const std::string& other) {
  TestGame game{.settings = kFromAbove,
                .rows = OpenGround(12, 5),
                .kinds = {{"player", "hp = 100\nsize = [0.6, 0.6]\n" + player},
                          {"door", kDoor},
                          {"guard", "hp = 100\nsize = [0.6, 0.6]\n" + other}}};
  game.rows[2] = "..P....g....";
  AddObject(game, "door", {{5, 0}, {6, 5}});
  return game;
}

TEST(Walls, ADoorHidesAndStopsHitsAndRaysUntilTheStepAfterItOpens) {
  Arena arena(
      BehindADoor("probes.far = { ray = [8, 0] }\nparams = { gap = 0 }\n"
                  "states.a.step = [{ do = 'hit', damage = 1, reach = 8, every = 0 }, { do = "
                  "'set', param = 'gap', value = 'ray(far)' }]",
                  "circles.eye = { radius = 9, sight = true }\nstates.blind.transitions = [{ to = "
                  "'sees', when = 'within(eye)' }]\n[states.sees]"));
  arena.Step(30);
  EXPECT_EQ(StateName(arena["guard"]), "blind");
  EXPECT_EQ(arena["guard"].hp, 100);
  EXPECT_NEAR(arena.player().Get("gap"), 2.5, 0.001);

  arena["door"].Set("open", 1);
  arena.Step();
  EXPECT_EQ(arena["guard"].hp, 99);
  arena.Step();
  EXPECT_EQ(StateName(arena["guard"]), "sees");
  EXPECT_EQ(arena.player().Get("gap"), 1e9);
}

TEST(Walls, ABrokenDoorIsNoWall) {
  TestGame game = BehindADoor("states.a.step = [{ do = 'move', speed = 5 }]", "[states.a]");
  game.kinds["door"] = "hp = 5\nbody = 'fixed'\nsolid = true\n[states.a]";
  Arena arena(game);
  arena.controls().SetStick({1, 0});
  arena.Step(60);
  EXPECT_NEAR(arena.player().body.feet.x, 4.7, 0.001);
  arena["door"].AddHp(-5);
  arena.Step(60);
  EXPECT_GT(arena.player().body.feet.x, 9);
}

TEST(Walls, ASwordStopsAtAWallUnlessItSaysOtherwise) {
  for (const bool through : {false, true}) {
    Arena arena(TestGame{.rows = {".....", ".P#d.", "#####"},
                         .kinds = {{"dummy", "hp = 24\n[states.a]"},
                                   {"player", Format("states.a.step = [{{ do = 'hit', damage = 12, "
                                                     "size = [6, 1], through_walls = {} }}]",
                                                     through)}}});
    arena.Step(5);
    EXPECT_EQ(arena["dummy"].hp, through ? 12 : 24);
  }
}

TEST(Walls, SpikesThatAreSetIntoTheFloorHurt) {
  for (const char* shape : {"", ", size = [3, 1.5]", ", reach = 2, arc = 360"}) {
    TestGame game{
        .kinds = {
            {"spikes",
             Format("body = 'fixed'\nstates.a.step = [{{ do = 'hit', damage = 7{} }}]", shape)}}};
    AddObject(game, "spikes", {{2, 0}, {4, *shape == 0 ? 1.1F : 1}});
    Arena arena(game);
    arena.Step(5);
    EXPECT_EQ(arena.player().hp, 93) << shape;
  }
}

TEST(Walls, ABulletHurtsTheDoorThatStopsItAndNobodyBehind) {
  TestGame game =
      BehindADoor("states.a.enter = [{ do = 'shoot', kind = 'bullet', speed = 12 }]", "[states.a]");
  game.kinds["door"] = "hp = 40\nbody = 'fixed'\nsolid = true\n[states.a]";
  game.kinds["bullet"] =
      "body = 'flying'\nsize = [0.4, 0.4]\nstates.a.step = [{ do = 'hit', damage = 20 }]";
  Arena arena(game);
  arena.Step(60);
  EXPECT_EQ(arena["door"].hp, 20);
  EXPECT_EQ(arena["guard"].hp, 100);
}

TEST(Walls, ARayHitsAtOnceAlongItsAimAndEndsAtAWall) {
  TestGame game{.settings = kFromAbove,
                .rows = OpenGround(40, 40),
                .kinds = {{"dummy", "hp = 10\n[states.a]"},
                          {"player",
                           "states.a.step = [{ do = 'hit', damage = 1, ray = 50, toward = 'aim', "
                           "when = 'pressed(attack)' }]"}}};
  AddPoint(game, "player", {2, 2});
  for (const Vec2 at : {Vec2{10, 10}, Vec2{20, 20}, Vec2{10, 13}, Vec2{30, 30}})
    AddPoint(game, "dummy", at);
  AddObject(game, "solid", {{20, 25}, {30, 25.1F}});
  Arena arena(game);
  arena.controls().SetAim({1, 1});
  arena.Tap("attack");
  arena.Step();
  std::vector<int> hps;
  for (const Entity* dummy : AllOf(arena, "dummy")) hps.push_back(dummy->hp);
  EXPECT_THAT(hps, testing::ElementsAre(9, 9, 10, 10));
}

TEST(Walls, ADoorThatShutsOnSomebodyPutsThemOutAlive) {
  TestGame game{
      .settings = kFromAbove, .rows = {".#.#.", ".#P#.", ".#.#."}, .kinds = {{"door", kDoor}}};
  game.kinds["player"] = "hp = 1\nsize = [0.6, 0.6]\n[states.a]";
  game.kinds["door"] =
      std::string(kDoor) + "\nstates.it.enter = [{ do = 'set', param = 'open', value = true }]";
  AddObject(game, "door", {{2, 0.7F}, {3, 2.3F}});
  Arena arena(game);
  arena.Step(3);
  EXPECT_EQ(arena.player().body.feet, (Vec2{2.5F, 1.5F}));
  arena["door"].Set("open", 0);
  arena.Step();
  EXPECT_EQ(arena.player().hp, 1);
  EXPECT_FALSE(arena.room().walls().Overlaps(arena.player().body.Bounds(), 0));
}

TEST(Fog, AClientIsToldOnlyOfEnemiesThatItsTeamCanSee) {
  TestGame game = BehindADoor("[states.a]", "[states.a]");
  game.settings += "fog = true";
  Match match(game.Load());
  TestClient& client = match.Join();
  TestClient& ally = match.Join();
  const uint32_t guard = FirstOf(match.room(), "guard").id;
  const auto sees = [&](uint32_t id) {
    match.Run(40);
    return client.Sees(id) != nullptr && client.Sees(id)->gone_step == 0;
  };
  EXPECT_FALSE(sees(guard));
  EXPECT_TRUE(sees(FirstOf(match.room(), "door").id));

  match.room().Teleport(match.CharacterOf(ally), {10, 1});
  EXPECT_TRUE(sees(guard));
  EXPECT_TRUE(sees(ally.id()));
  match.room().Teleport(match.CharacterOf(ally), {1, 1});
  EXPECT_FALSE(sees(guard));
  FirstOf(match.room(), "door").Set("open", 1);
  EXPECT_TRUE(sees(guard));
}

TEST(Budgets, ACrowdThatSpendsThemChangesNoHitAndEverybodyStillSenses) {
  TestGame game{
      .settings = kFromAbove,
      .rows = OpenGround(30, 5),
      .kinds = {{"dummy", "hp = 10\n[states.a]"},
                {"arrow",
                 "body = 'flying'\nteam = 'heroes'\nstates.a.step = [{ do = 'hit', damage = 10 }]"},
                {"rat",
                 "hp = 1\ncircles.pack = { radius = 5, who = 'allies' }\nstates.a.step = [{ do = "
                 "'heal', amount = 1, who = 'allies' }]"}}};
  game.rows[2] = "P....d" + std::string(24, '.');
  for (int rat = 0; rat < 1100; ++rat) AddPoint(game, "rat", {25, 2});
  Arena arena(game);
  arena.Spawn("arrow", {3.5F, 2.5F}, {30, 0});
  arena.Step(4);
  EXPECT_EQ(arena["dummy"].hp, 0);
  EXPECT_TRUE(std::ranges::all_of(AllOf(arena, "rat"),
                                  [](const Entity* rat) { return rat->circles == 1; }));
  EXPECT_THAT(arena.room().TakeExhausted(), testing::ElementsAre(5, 5, 0));
}

TEST(Budgets, ALastingHazardNeverGoesInert) {
  TestGame game{
      .settings = kFromAbove,
      .rows = {"P....l"},
      .kinds = {
          {"lava", "body = 'fixed'\nteam = 'heroes'\nstates.a.step = [{ do = 'hit', damage = 1 }]"},
          {"rat", "hp = 2\nstates.a.step = [{ do = 'remove', when = 'time > 1' }]"}}};
  Arena arena(game);
  for (int wave = 0; wave < 12; ++wave) {
    for (int rat = 0; rat < 250; ++rat)
      arena.room().Add({.kind = &KindNamed(arena.room().game(), "rat"), .feet = {5.5F, 0.5F}});
    arena.Step(wave == 5 ? 70 : 2);
    for (const Entity* rat : AllOf(arena, "rat")) ASSERT_EQ(rat->hp, 1) << wave;
  }
  EXPECT_EQ(arena.Count("rat"), 1500);
  EXPECT_EQ(arena["lava"].struck.size(), 1500);
}

}  // namespace
}  // namespace statecraft
