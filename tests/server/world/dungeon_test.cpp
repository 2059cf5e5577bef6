#include <gmock/gmock.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

using testing::HasSubstr;
using testing::Not;

TestGame Open(const std::string& middle_row) {
  std::vector<std::string> rows(15, std::string(30, '.'));
  rows[7].replace(0, middle_row.size(), middle_row);
  return BundledOn("dungeon", rows);
}

TEST(TopDown, MovesEightWaysAndNoFasterOnDiagonals) {
  Arena arena(Open("..............P"));
  for (uint8_t facing = 0; facing < kFacings; ++facing) {
    const Vec2 way = FromAngle(static_cast<float>(facing) * std::numbers::pi_v<float> / 4);
    arena.controls().SetStick({std::round(way.x), std::round(way.y)});
    arena.Step(10);
    EXPECT_NEAR(Length(arena.player().body.velocity - way * 5.5F), 0, 1e-4);
    EXPECT_EQ(arena.player().facing, facing);
  }
}

TEST(TopDown, AJumpClearsALowObstacleButNotAWall) {
  Arena arena(BundledOn("dungeon", {"P..=...#.."}));
  arena.controls().SetStick({1, 0});
  arena.Step(60);
  EXPECT_NEAR(arena.player().body.feet.x, 2.65, 1e-3);
  for (int jumps = 0; jumps < 4; ++jumps) {
    arena.Tap("jump");
    arena.Step(60);
  }
  EXPECT_NEAR(arena.player().body.feet.x, 6.65, 1e-3);
  EXPECT_EQ(arena.player().body.z, 0);
}

TEST(TopDown, AJumpClearsAGroundAttack) {
  for (const bool jumps : {false, true}) {
    Arena arena(Open("...P.w"));
    arena.StepUntilState("warden", "slam");
    arena.Step(20);
    if (jumps) arena.Tap("jump");
    arena.Step(30);
    EXPECT_EQ(arena.player().hp, jumps ? 100 : 70);
  }
}

TEST(ClickToMove, GoesRoundWallsTurnsSmoothlyNeverOvershootsAndIdles) {
  Arena arena(
      BundledOn("dungeon", {"..........", "....#.....", ".P..#.....", "....#.....", "#####....."}));
  const Vec2 goal{7.25F, 1.75F};
  arena.controls().Click(goal);
  Vec2 heading = arena.player().heading;
  float nearest = 100;
  arena.Step();
  EXPECT_GT(arena.StepUntil(
                [&] {
                  const Entity& player = arena.player();
                  EXPECT_GE(Dot(std::exchange(heading, player.heading), player.heading),
                            std::cos(15.1 * std::numbers::pi / 180));
                  const float distance = Length(player.body.feet - goal);
                  if (nearest < 1) {
                    EXPECT_LE(distance, nearest);
                  }
                  nearest = std::min(nearest, distance);
                  return StateName(player) == "idle";
                },
                110),
            0);
  arena.Step(30);
  EXPECT_LT(Length(arena.player().body.feet - goal), 0.01);
  EXPECT_EQ(arena.TakeTrace("player"), "+free +idle -idle +travel -travel +idle");
}

TEST(ClickToMove, AnUnreachableClickGoesToTheNearestReachablePlace) {
  Arena arena(BundledOn("dungeon", {"......#....", "..#...#....", "P.#...#....", "..#...#...."}));
  arena.controls().Click({8, 1.25F});
  arena.Step();
  EXPECT_GT(arena.StepUntilState("player", "idle"), 0);
  EXPECT_LT(Length(arena.player().body.feet - Vec2{5.65F, 1.25F}), 0.05);
}

TEST(Paths, ManySearchesShareABudgetAndAllFinish) {
  std::vector<std::string> rows(60, std::string(60, '.'));
  for (size_t y = 1; y < 60; ++y) rows[y][30] = '#';
  for (size_t y = 20; y < 60; ++y) rows[y][20] = rows[y][22] = 'r';
  rows[59][0] = 'P';
  Arena arena(TestGame{
      .settings = "view = 'top_down'",
      .rows = rows,
      .kinds =
          {{"runner",
            "size = [0.6, 0.6]\nstates.go.step = [{ do = 'go_to', to = 'flag', speed = 30 }]"}},
      .objects = {R"({"name": "flag", "x": 40, "y": 58})"}});
  int busiest = 0;
  const int steps = arena.StepUntil(
      [&] {
        busiest = std::max(busiest, arena.room().navigator().spent());
        return std::ranges::all_of(arena.room().entities(), [](const Entity& it) {
          return it.hp > 0 || Length(it.body.feet - Vec2{40, 2}) < 0.01;
        });
      },
      3000);
  EXPECT_GT(steps, 0);
  EXPECT_GT(busiest, 0);
  EXPECT_LE(busiest, Navigator::kNodeBudget + 100);
}

TEST(Skills, ACastTakesTimeFollowsTheAimAndHasACooldown) {
  Arena arena(Open("..............P"));
  arena.controls().SetAim({0, 1});
  arena.Tap("fireball");
  EXPECT_EQ(arena.StepUntil([&] { return arena.Count("fireball") == 1; }), 22);
  EXPECT_NEAR(arena["fireball"].body.velocity.y, 12, 1e-3);
  arena.Step(20);
  arena.Tap("fireball");
  arena.Step();
  EXPECT_EQ(StateName(arena.player()), "idle");
  arena.Step(45);
  arena.Tap("nova");
  arena.Step(31);
  EXPECT_EQ(arena.Count("fireball"), 12) << "the other skill, from the same state";
}

TEST(Skills, MovementOrDamageInterruptsACast) {
  Arena arena(Open("..............P"));
  arena.Tap("nova");
  arena.Step(15);
  arena.controls().SetStick({1, 0});
  arena.Step();
  EXPECT_EQ(StateName(arena.player()), "walk");
  arena.controls().SetStick({});
  arena.Tap("nova");
  arena.Step(5);
  arena.Spawn("bolt", arena.player().body.feet);
  EXPECT_GT(arena.StepUntilState("player", "hurt", 3), 0);
  arena.Step(60);
  EXPECT_THAT(arena.TakeTrace("player"), Not(HasSubstr("!shoot")));
}

TEST(Skills, AChannelLastsWhileItIsHeld) {
  Arena arena(Open("..............P"));
  arena.player().hp = 10;
  arena.Hold("mend");
  arena.Step(60);
  EXPECT_EQ(StateName(arena.player()), "channel");
  arena.Hold("mend", false);
  arena.Step();
  arena.Hold("mend");
  arena.Step(60);
  EXPECT_EQ(StateName(arena.player()), "idle") << "it is cooling down";
  EXPECT_EQ(arena.player().hp, 26);
}

TEST(Monsters, ARangedOneShootsAndKeepsItsDistance) {
  Arena arena(Open("........P"));
  arena.Spawn("cultist", {10.5F, 7.5F});
  EXPECT_GT(arena.StepUntil([&] { return arena.player().hp == 88; }), 0);
  EXPECT_GT(arena.StepUntil([&] { return arena["cultist"].target_distance > 4; }), 0);
}

TEST(Boss, ATreeRunsItThroughPhasesByHealth) {
  Arena arena(Open("..........P...w"));
  arena.player().invulnerable_until = UINT32_MAX;
  const auto fight_at = [&](int hp) {
    arena["warden"].hp = hp;
    arena.Step(60 * 40);
    return arena.TakeTrace("warden");
  };
  EXPECT_THAT(fight_at(450), AllOf(HasSubstr("+walk"), HasSubstr("!slam"), Not(HasSubstr("roar")),
                                   Not(HasSubstr("volley"))));
  EXPECT_THAT(fight_at(300),
              AllOf(HasSubstr("+roar"), HasSubstr("+volley !shoot"), Not(HasSubstr("summon"))));
  EXPECT_THAT(fight_at(100), AllOf(HasSubstr("+roar"), HasSubstr("+summon !spawn")));
  EXPECT_EQ(arena["warden"].Get("stage"), 3);
  arena["warden"].hp = 0;
  arena.Step(120);
  EXPECT_EQ(arena.player().score, 500);
  EXPECT_EQ(arena.Count("minion"), 0);
}

}  // namespace
}  // namespace statecraft
