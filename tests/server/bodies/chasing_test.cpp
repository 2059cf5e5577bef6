#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/server/bodies/scenes.h"

namespace statecraft {
namespace {

constexpr const char* kStill = "hp = 1000\nsize = [0.6, 0.6]\n[states.a]";

std::string Chaser(const std::string& keys, const std::string& chase = "") {
  return Format("hp = 10\ncircles.far = 500\n{}\nstates.a.step = [{{ do = 'chase', speed = 4{} }}]",
                keys, chase);
}

int StepsToCatch(Arena& arena, int most = 900) {
  return arena.StepUntil([&] { return arena["mob"].target_distance < 0.3; }, most);
}

TEST(Chasing, ItGoesRoundAFixedSolidAndTakesADoorAsSoonAsItOpens) {
  TestGame game{
      .settings = kFromAbove,
      .rows = OpenGround(20, 30),
      .kinds = {{"player", kStill}, {"door", kDoor}, {"mob", Chaser("size = [0.7, 0.7]")}}};
  game.rows[28] = ".....m.........P....";
  AddObject(game, "door", {{9, 0}, {10, 25}});
  Arena round(game);
  EXPECT_NEAR(StepsToCatch(round), 49.5 / 4 * 60, 15);

  Arena through(game);
  through.Step(30);
  through["door"].Set("open", 1);
  through.Step(2);
  EXPECT_LT(through["mob"].body.velocity.y, 0);
  EXPECT_GT(StepsToCatch(through, 160), 0);
}

TEST(Chasing, AClickFindsADoorThatIsOffTheGridOrExactlyItsWidth) {
  for (const float width : {1.0F, 0.6F, 0.55F}) {
    TestGame game = BundledOn("dungeon", OpenGround(20, 14));
    AddPoint(game, "player", {5, 10});
    AddObject(game, "solid", {{10, 0}, {11, 5.25F}});
    AddObject(game, "solid", {{10, 5.25F + width}, {11, 14}});
    Arena arena(game);
    arena.controls().Click({15, 10});
    arena.Step();
    EXPECT_GT(arena.StepUntilState("player", "idle"), 0);
    EXPECT_LT(Length(arena.player().body.feet - Vec2{width < 0.6F ? 9.65F : 15, 10}), 0.01)
        << width;
  }
}

TEST(Chasing, TwoSkeletonsTakeTurnsAtADoor) {
  TestGame game =
      BundledOn("dungeon", {"....#.....", "....#.....", "......P...", "....#.....", "....#....."});
  AddPoint(game, "skeleton", {2.5F, 2.15F});
  AddPoint(game, "skeleton", {2.5F, 2.85F});
  Arena arena(game);
  for (const Entity* skeleton : AllOf(arena, "skeleton"))
    EXPECT_GE(arena.StepUntil([&] { return StateName(*skeleton) == "attack"; }, 180), 0);
  EXPECT_EQ(arena.Count("skeleton"), 2);
}

TEST(Chasing, ChasersSpreadOutUnlessTheySayOtherwise) {
  for (const bool from_above : {false, true}) {
    for (const bool spread : {false, true}) {
      TestGame game{.rows = {"....................", "....................", "m.m.m.m...........P.",
                             "####################"},
                    .kinds = {{"player", kStill},
                              {"mob", Chaser("size = [0.7, 0.7]",
                                             Format(", stop_at = 1, spread = {}", spread))}}};
      if (from_above) game.settings = kFromAbove;
      Arena arena(game);
      arena.Step(600);
      EXPECT_EQ(DeepestOverlap(AllOf(arena, "mob")) < 0.1, spread) << from_above;
    }
  }
}

TEST(Chasing, SolidsThatAreMadeOnOneSpotPart) {
  for (const bool from_above : {false, true}) {
    TestGame game{.kinds = {{"zombie", "hp = 1\nsolid = true\nsize = [0.7, 0.7]\n[states.a]"}}};
    if (from_above) game.settings = kFromAbove;
    for (int i = 0; i < 5; ++i) AddPoint(game, "zombie", {20, from_above ? 2.5F : 1});
    Arena arena(game);
    arena.Step(90);
    EXPECT_LT(DeepestOverlap(AllOf(arena, "zombie")), 0.01) << from_above;
  }
}

TEST(Chasing, ASlopeDownIsNoLedgeButACliffIs) {
  for (const float width : {0.5F, 0.8F, 2.0F, 4.0F}) {
    for (const float run : {8.0F, 2.85F, 2.0F, 1.75F, 0.5F}) {
      TestGame game{
          .kinds = {{"player", kStill}, {"mob", Chaser(Format("size = [{}, 1]", width))}}};
      game.rows[2] = std::string(30, '.') + "P.........";
      AddPolygon(game, {{0, 1}, {8 + run, 1}, {8, 3}, {0, 3}});
      AddPoint(game, "mob", {3, 3});
      Arena arena(game);
      EXPECT_EQ(StepsToCatch(arena) > 0, run > 1) << width << " " << run;
    }
  }
}

TEST(Chasing, ItSteersAJumpOfItsOwn) {
  Arena arena(TestGame{.rows = {"........P.", ".m...#####", "##########"},
                       .kinds = {{"player", kStill},
                                 {"mob",
                                  "circles.far = 50\nstates.a.step = [{ do = 'chase', speed = 3 }, "
                                  "{ do = 'jump', speed = 10, when = 'wall_ahead' }]"}}});
  EXPECT_GT(StepsToCatch(arena), 0);
}

TEST(Chasing, WithAJumpItGoesUpAcrossAndDown) {
  Arena arena(TestGame{
      .rows = {"......................", "...........######.....", "......###.......#.....",
               "................#.---.", "..###...........#.....", "................#.....",
               "........m.......#..P..", "###########..#########"},
      .kinds = {{"player", kStill}, {"mob", Chaser("size = [0.7, 1.1]", ", jump = 14.5")}}});
  EXPECT_GT(StepsToCatch(arena), 0);
  arena.room().Teleport(arena.player(), {19.5F, 5});
  arena.Step();
  EXPECT_EQ(StepsToCatch(arena, 300), -1) << "that is 4 m up";
  EXPECT_TRUE(arena["mob"].body.grounded);
}

TEST(Chasing, GoToWithAJumpArrives) {
  Arena arena(
      TestGame{.rows = {"..........", "......----", "..........", "Pm........", "##########"},
               .kinds = {{"mob",
                          "states.a = { step = [{ do = 'go_to', to = 'flag', speed = 3, jump = 14 "
                          "}], transitions = [{ to = 'b', when = 'arrived' }] }\n[states.b]"}},
               .objects = {R"({"name": "flag", "x": 8.3, "y": 0.5})"}});
  EXPECT_GT(arena.StepUntilState("mob", "b"), 0);
  EXPECT_LT(Length(arena["mob"].body.feet - Vec2{8.3F, 4}), 0.01);
}

TEST(Chasing, TheBundledGoblinFollowsOverPlatforms) {
  Arena arena(BundledOn("platformer", {"........P..", ".......###.", "...........", "..###......",
                                       "...........", ".........g.", "###########"}));
  arena.room().Teleport(arena.player(), {6, 1});
  ASSERT_GE(arena.StepUntilState("goblin", "run"), 0);
  arena.room().Teleport(arena.player(), {8.5F, 6});
  EXPECT_GT(arena.StepUntil([&] { return arena.player().hp < 100; }), 0);
}

TEST(Chasing, ManyChasersOfOneTargetShareTheSearch) {
  const auto nodes_for = [](int chasers) {
    TestGame game{.settings = kFromAbove,
                  .rows = OpenGround(100, 100),
                  .kinds = {{"player", kStill}, {"mob", Chaser("size = [0.6, 0.6]")}}};
    for (size_t y = 1; y < 100; ++y) game.rows[y][50] = '#';
    game.rows[95][95] = 'P';
    for (int i = 0; i < chasers; ++i) game.rows[99 - i / 20][i % 20] = 'm';
    Arena arena(game);
    int nodes = 0;
    for (int step = 0; step < 60; ++step) {
      arena.Step();
      nodes += arena.room().navigator().spent();
    }
    EXPECT_GT(arena["mob"].body.velocity.y, 0);
    return nodes;
  };
  EXPECT_LT(nodes_for(200), 1.5 * nodes_for(1));
}

TEST(Chasing, OneThatIsShutInGoesToItsWallWithoutSearchingTheWholeMap) {
  TestGame game{.settings = kFromAbove,
                .rows = OpenGround(600, 600),
                .kinds = {{"player", kStill}, {"mob", Chaser("size = [1, 1]")}}};
  for (const Box& wall : {Box{{9, 9}, {21, 10}}, Box{{9, 20}, {21, 21}}, Box{{9, 9}, {10, 21}},
                          Box{{20, 9}, {21, 21}}})
    AddObject(game, "solid", wall);
  AddPoint(game, "mob", {15, 15});
  AddPoint(game, "player", {60, 15});
  Arena arena(game);
  arena.Step(90);
  EXPECT_LT(Length(arena["mob"].body.feet - Vec2{19.5F, 15}), 0.01);
}

TEST(Dungeon, ItsGateOpensForAHeroAndShutsAgain) {
  Arena arena(LoadFromSource("shared/games/dungeon"));
  const Box gate = arena["gate"].body.Bounds();
  arena.Step();
  EXPECT_TRUE(arena.room().walls().Overlaps(gate, 0));
  arena.room().Teleport(arena.player(), gate.Centre() - Vec2{0, 1.2F});
  arena.Step(20);
  EXPECT_FALSE(arena.room().walls().Overlaps(gate, 0));
  arena.room().Teleport(arena.player(), arena.player().home);
  EXPECT_GT(arena.StepUntil([&] { return arena.room().walls().Overlaps(gate, 0); }, 3000), 0);
}

}  // namespace
}  // namespace statecraft
