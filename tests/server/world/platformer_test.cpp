#include <gtest/gtest.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

// Three rows of sky over `row`, over a floor.
TestGame Flat(std::string row) {
  row.resize(60, '.');
  const std::string sky(60, '.');
  return BundledOn("platformer", {sky, sky, sky, row, std::string(60, '#')});
}

float PeakOfJump(Arena& arena) {
  float peak = 0;
  arena.StepUntil([&] { return !arena.player().body.grounded; });
  arena.StepUntil([&] {
    peak = std::max(peak, arena.player().body.feet.y);
    return arena.player().body.grounded;
  });
  return peak;
}

TEST(Hero, WalksRunsAndStopsByTheStick) {
  Arena arena(Flat("..........P"));
  const auto speed_at = [&](float stick) {
    arena.controls().SetStick({stick, 0});
    arena.Step(2);
    return arena.player().body.velocity.x;
  };
  EXPECT_EQ(speed_at(0.09F), 0);
  EXPECT_NEAR(speed_at(0.5F), 2.5, 0.03);
  EXPECT_EQ(speed_at(-1), -5);
  arena.Hold("run");
  EXPECT_EQ(speed_at(-1), -8.5);
  EXPECT_EQ(speed_at(0), 0);
  EXPECT_EQ(arena.player().facing, kFacingLeft) << "facing stays when input ends";
  EXPECT_EQ(arena.TakeTrace("player"), "+ground +idle +ready -idle +walk -walk +run -run +idle");
}

TEST(Hero, JumpsOnlyFromTheGroundSteersInTheAirAndLandsByTheInputHeld) {
  Arena arena(Flat("..........P"));
  arena.TakeTrace("player");
  arena.Hold("jump");
  arena.Step(10);
  arena.Tap("jump");
  arena.controls().SetStick({-1, 0});
  arena.Step();
  EXPECT_EQ(arena.player().body.velocity.x, -5);
  EXPECT_EQ(arena.player().facing, kFacingLeft);
  arena.Step(70);
  EXPECT_EQ(arena.TakeTrace("player"),
            "-idle -ground +air +jump -jump +fall -fall -air +ground +walk");
}

TEST(Hero, AWallOrACeilingIsNotGround) {
  Arena arena(BundledOn("platformer", {"#####", "....#", "....#", "...P#", "#####"}));
  arena.controls().SetStick({1, 0});
  arena.Hold("jump");
  arena.Step();
  while (arena.player().body.feet.y > 1) {
    ASSERT_FALSE(arena.player().body.grounded);
    ASSERT_LE(arena.player().body.Bounds().high.y, 4.001);
    arena.Step();
  }
  EXPECT_TRUE(arena.player().body.grounded);
}

TEST(Hero, CoyoteTimeAJumpBufferAndVariableHeightComeFromData) {
  const auto jumps_after_leaving_the_ledge = [](int steps) {
    Arena arena(BundledOn("platformer", {"P.........", "##........", "..........", "..........",
                                         "..........", "##########"}));
    arena.controls().SetStick({1, 0});
    arena.StepUntil([&] { return !arena.player().body.grounded; });
    arena.Step(steps);
    arena.Tap("jump");
    arena.Step();
    return StateName(arena.player()) == "jump";
  };
  EXPECT_TRUE(jumps_after_leaving_the_ledge(5));
  EXPECT_FALSE(jumps_after_leaving_the_ledge(6));

  Arena arena(Flat("P"));
  arena.Tap("jump");
  const float tapped = PeakOfJump(arena);
  arena.Hold("jump");
  EXPECT_GT(PeakOfJump(arena), tapped + 1);

  arena.room().Teleport(arena.player(), {3, 1.1F});
  arena.Step(2);
  arena.Tap("jump");
  EXPECT_GT(arena.StepUntilState("player", "jump", 8), 2)
      << "a press just before landing waits for the ground";
}

TEST(Hero, ChainsThreeHitsAndEachSwingHitsOnce) {
  TestGame game = Flat("P.d");
  game.kinds["dummy"] = "hp = 100\nsize = [3, 1]\nbody = 'fixed'\n[states.stand]";
  Arena arena(game);
  arena.TakeTrace("player");
  for (int press = 0; press < 3; ++press) {
    arena.Tap("attack");
    arena.Step(14);
  }
  arena.Step(60);
  EXPECT_EQ(arena.TakeTrace("player"),
            "-idle -ground +combo +attack !hit -attack +attack2 !hit -attack2 +attack3 !hit "
            "-attack3 -combo +ground +idle");
  EXPECT_EQ(arena["dummy"].hp, 100 - 12 - 12 - 26);
}

TEST(Hero, ShootsWhileRunningAndScoresTheKill) {
  Arena arena(Flat("P...........s"));
  arena.controls().SetStick({1, 0});
  arena.Hold("run");
  arena.Hold("shoot");
  arena.Step(8);
  EXPECT_EQ(StateName(arena.player(), 0) + " " + StateName(arena.player(), 1), "run shoot");
  EXPECT_EQ(arena.Count("arrow"), 1);
  arena.Step(30);
  arena.controls().SetStick({});
  EXPECT_GT(arena.StepUntilState("slime", "dead", 240), 0);
  EXPECT_EQ(arena.player().score, 10);
}

TEST(Hero, TheDeadIgnoreInputAndRespawnAtTheLastCheckpoint) {
  Arena arena(Flat("P...f"));
  arena.controls().SetStick({1, 0});
  arena.Step(120);
  arena.player().hp = 0;
  arena.Step(30);
  const Vec2 grave = arena.player().body.feet;
  arena.TakeTrace("player");
  arena.Hold("jump");
  arena.Hold("shoot");
  arena.Step(89);
  EXPECT_EQ(arena.TakeTrace("player"), "");
  EXPECT_EQ(arena.player().body.feet.x, grave.x);
  arena.Step(2);
  EXPECT_EQ(arena.player().hp, 100);
  EXPECT_EQ(arena.player().body.feet.x, 4.5);
}

TEST(Hero, FallingOutOfTheMapKills) {
  Arena arena(BundledOn("platformer", {"P....", "#...."}));
  arena.controls().SetStick({1, 0});
  EXPECT_GT(arena.StepUntilState("player", "dead"), 0);
}

TEST(Patroller, TurnsAtLedgesAndWalls) {
  Arena arena(BundledOn("platformer", {"..........#...", "......s...#...", "....#######...",
                                       "..............", "P.............", "##############"}));
  Box range{arena["slime"].body.feet, arena["slime"].body.feet};
  for (int step = 0; step < 900; ++step) {
    arena.Step();
    range = range.Including(arena["slime"].body.feet);
  }
  EXPECT_NEAR(range.low.x, 4.5, 0.05);
  EXPECT_NEAR(range.high.x, 9.5, 0.05);
  EXPECT_EQ(range.low.y, 4);
}

TEST(Patroller, DoesNotFlipWhileThrownOrOnANarrowPerch) {
  Arena arena(BundledOn("platformer", {"......s.......", "......#.......", "..............",
                                       "P.............", "##############"}));
  arena.StepUntilState("slime", "patrol");
  Entity& slime = arena["slime"];
  for (int step = 0; step < 30; ++step) {
    arena.Step();
    ASSERT_EQ(slime.facing, kFacingRight);
  }
  slime.Drive({-3, 0});
  slime.Launch(8);
  do {
    arena.Step();
    ASSERT_EQ(slime.facing, kFacingRight);
    ASSERT_EQ(slime.body.velocity.x, -3);
  } while (!slime.body.grounded);
}

TEST(Hunter, IdlesWandersChasesAttacksAndRestsWhenThePlayerDies) {
  Arena arena(Flat("P...................g"));
  const int idled = arena.StepUntilState("goblin", "wander");
  EXPECT_TRUE(idled >= 60 && idled <= 180) << idled;
  arena.Step(30);
  EXPECT_NE(arena["goblin"].body.feet.x, 20.5);
  arena.TakeTrace("goblin");
  arena.room().Teleport(arena.player(), arena["goblin"].body.feet - Vec2{4.9F, 0});
  arena.player().hp = 20;
  arena.StepUntilState("goblin", "attack");
  EXPECT_LE(arena["goblin"].target_distance, 1);
  arena.Step(50);
  EXPECT_EQ(arena.player().hp, 0);
  EXPECT_EQ(arena.TakeTrace("goblin"),
            "-wander -calm +chase +run -run -chase +attack !hit -attack +calm +idle");
}

TEST(Hunter, AttackOutranksChaseAndItGivesUpOutOfHearing) {
  Arena arena(Flat("P...................g"));
  const auto put_player = [&](float distance) {
    arena.room().Teleport(arena.player(), arena["goblin"].body.feet - Vec2{distance, 0});
    arena.Step(2);
    return StateName(arena["goblin"]);
  };
  EXPECT_EQ(put_player(5.1F), "idle");
  EXPECT_EQ(put_player(4.9F), "run");
  EXPECT_EQ(put_player(9.8F), "run");
  EXPECT_EQ(put_player(10.3F), "idle");
  arena.TakeTrace("goblin");
  EXPECT_EQ(put_player(0.9F), "attack");
  EXPECT_EQ(arena.TakeTrace("goblin"), "-idle -calm +attack");
}

TEST(Hunter, IgnoresItsOwnTeamAndWhatItCannotSee) {
  Arena arena(BundledOn("platformer", {"..#......", "..#......", "P.#g.g...", "#########"}));
  arena.Step(300);
  EXPECT_FALSE(arena.TakeTrace("goblin").contains("chase"));
}

TEST(Flyer, FindsItsWayRoundAWall) {
  Arena arena(BundledOn("platformer",
                        {"........", "........", "...#....", "...#....", ".P.#....", "########"}));
  arena.Spawn("bat", {5.5F, 2});
  EXPECT_GT(arena.StepUntil([&] { return arena.player().hp < 100; }), 0);
}

TEST(Platformer, PickupsHazardsAndThePortalWork) {
  TestGame game = Flat("P.c.h");
  game.objects = {
      R"({"type": "spikes", "x": 8, "y": 3.5, "width": 1, "height": 0.5})",
      R"({"id": 7, "name": "far", "x": 50, "y": 4})",
      R"({"type": "portal", "x": 20, "y": 4, "properties": [{"name": "destination", "value": 7}]})"};
  Arena arena(game);
  arena.player().hp = 50;
  arena.controls().SetStick({1, 0});
  arena.Step(60);
  EXPECT_EQ(arena.player().score, 5);
  EXPECT_EQ(arena.player().hp, 90);
  arena.StepUntilState("player", "hurt");
  EXPECT_EQ(arena.player().hp, 65);
  arena.StepUntil([&] { return arena.player().body.feet.x > 21; });
  EXPECT_NEAR(arena.player().body.feet.x, 50, 0.1);
  EXPECT_EQ(arena.player().score, 105);
}

}  // namespace
}  // namespace statecraft
