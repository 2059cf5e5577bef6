#include <gmock/gmock.h>

#include <numbers>

#include "client/replica/pose.h"
#include "tests/support/match.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using Rows = std::vector<std::string>;

TestGame Hero(Rows rows, std::vector<std::string> objects = {}) {
  TestGame game = BundledOn("platformer", std::move(rows));
  game.objects = std::move(objects);
  return game;
}

TEST(OneWay, IsJumpedThroughLandedOnAndDroppedFrom) {
  Arena arena(Hero({"...", "---", "...", ".P.", "###"}));
  arena.Hold("jump");
  arena.Step(70);
  EXPECT_EQ(arena.player().body.feet.y, 4);
  arena.controls().SetStick({0, -1});
  arena.Tap("jump");
  arena.Step(60);
  EXPECT_EQ(arena.player().body.feet.y, 1);
  arena.Tap("jump");
  arena.Step();
  EXPECT_EQ(StateName(arena.player()), "jump") << "solid ground cannot be dropped through";
}

TEST(OneWay, AJumpThatPeaksHalfwayFallsBack) {
  Arena arena(Hero({"---", "...", "...", ".P.", "###"}));
  arena.Hold("jump");
  arena.Step(26);
  EXPECT_GT(arena.player().body.feet.y, 4.2);
  arena.Step(60);
  EXPECT_EQ(arena.player().body.feet.y, 1);
}

TEST(OneWay, ALineStopsAFallAtTopSpeed) {
  Arena arena(TestGame{
      .rows = {"P..", "...", "...", "###"},
      .objects = {
          R"({"type": "one_way", "x": 0, "y": 1.7, "polyline": [{"x": 0, "y": 0}, {"x": 3, "y": 0}]})"}});
  arena.room().Teleport(arena.player(), {1, 60});
  arena.player().Launch(-kTopSpeed);
  arena.Step(60);
  EXPECT_FLOAT_EQ(arena.player().body.feet.y, 2.3F);
}

TEST(Platforms, CarryARiderAlongTheirPathAndARisingOnePicksItUp) {
  Arena arena(Hero(
      {"..........", "..........", "..........", "..........", "..P.......", "##########"},
      {R"({"type": "lift", "x": 2.5, "y": 5.9, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": -3}, {"x": 5, "y": -3}, {"x": 5, "y": -1}]})"}));
  arena.Step(30);
  arena.TakeTrace("player");
  float furthest = 0;
  for (int step = 0; step < 900; ++step) {
    arena.Step();
    const Vec2 gap = arena.player().body.feet - arena["lift"].body.feet;
    ASSERT_NEAR(gap.x, 0, 1e-3) << step;
    ASSERT_NEAR(gap.y, 0.5, 1e-3) << step;
    furthest = std::max(furthest, arena.player().body.feet.x);
  }
  EXPECT_NEAR(furthest, 7.5, 1e-3);
  EXPECT_EQ(arena.TakeTrace("player"), "") << "it never left the ground";
}

TEST(Platforms, RidingOneCostsNoTraffic) {
  Match match(
      Hero(
          {"..P" + std::string(37, '.'), std::string(40, '.'), std::string(40, '#')},
          {R"({"type": "lift", "x": 2.5, "y": 1.5, "polyline": [{"x": 0, "y": 0}, {"x": 30, "y": 0}]})"})
          .Load());
  TestClient& client = match.Join();
  match.Run(60);
  const uint32_t told = client->replica().own()->told_step;
  match.Run(300);
  EXPECT_EQ(client->replica().own()->told_step, told);
  EXPECT_GT(client->replica().own()->FeetAt(client->replica().step())[0], 10);
  EXPECT_EQ(client->carrier(), FirstOf(match.room(), "lift").id);
}

TEST(Platforms, ASolidOnePushesAndThenCrushes) {
  TestGame game = Hero({"......#", "...P..#", "#######"},
                       {R"({"type": "ram", "x": 0, "y": 0, "width": 1, "height": 2})"});
  game.kinds["ram"] = "body = 'platform'\nstates.a.enter = [{ do = 'dash', speed = 2 }]";
  Arena arena(game);
  EXPECT_GT(arena.StepUntil([&] { return arena.player().hp == 0; }), 120);
  EXPECT_NEAR(arena.player().body.feet.x, 5.65, 0.01);
}

TEST(Ladders, AreClimbedToTheTopAndBackDown) {
  Arena arena(Hero({".....", "#H###", ".H...", ".H...", ".H...", "PH...", "#####"}));
  arena.controls().SetStick({1, 0});
  arena.Step(12);
  arena.controls().SetStick({0, 1});
  arena.Step(30);
  arena.controls().SetStick({});
  arena.Step();
  const float held_at = arena.player().body.feet.y;
  arena.Step(30);
  EXPECT_EQ(arena.player().body.feet.y, held_at);
  EXPECT_EQ(StateName(arena.player()), "climb");
  for (const auto& [stick, y] : {std::pair(1.0F, 6), {-1.0F, 1}}) {
    arena.controls().SetStick({0, stick});
    arena.Step(120);
    EXPECT_EQ(arena.player().body.feet.y, y);
    EXPECT_EQ(StateName(arena.player()), stick > 0 ? "idle" : "low");
  }
}

TEST(Steps, SmallOnesAreWalkedAndHigherOnesStop) {
  Arena arena(Hero({"..............", "P.............", "##############"},
                   {R"({"type": "solid", "x": 3, "y": 1.75, "width": 3, "height": 0.25})",
                    R"({"type": "solid", "x": 4, "y": 1.5, "width": 1, "height": 0.25})",
                    R"({"type": "solid", "x": 10, "y": 1.5, "width": 1, "height": 0.5})"}));
  arena.controls().SetStick({1, 0});
  arena.Step();
  arena.TakeTrace("player");
  arena.Step(150);
  EXPECT_NEAR(arena.player().body.feet.x, 9.65, 1e-3);
  EXPECT_EQ(arena.TakeTrace("player"), "");
}

TEST(Blocking, SolidCharactersStopEachOtherAndNobodyElse) {
  const std::string walker = "hp = 1\nstates.a.step = [{ do = 'dash', speed = 4 }]\n";
  Arena arena(TestGame{.rows = {"Pbg...s.....", "############"},
                       .kinds = {{"bull", walker + "solid = true"},
                                 {"ghost", walker},
                                 {"statue", "hp = 1\nsolid = true\n[states.a]"}}});
  arena.Step(180);
  EXPECT_NEAR(arena["bull"].body.feet.x, 5.5, 1e-3);
  EXPECT_NEAR(arena["ghost"].body.feet.x, 11.5, 1e-3);
  arena.room().Remove(arena["statue"]);
  arena.Step(120);
  EXPECT_NEAR(arena["bull"].body.feet.x, 11.5, 1e-3);
}

TEST(Crates, FallStackSleepAndCarryAWalker) {
  TestGame game = Hero({"..P..", ".....", ".....", ".....", ".....", ".....", "#####"});
  game.objects = {R"({"type": "crate", "x": 2.5, "y": 3})",
                  R"({"type": "crate", "x": 2.6, "y": 5})"};
  Arena stack(game);
  stack.Step(180);
  EXPECT_NEAR(stack.room().entities()[0].body.feet.y, 2, 0.03);
  EXPECT_NEAR(stack.room().entities()[1].body.feet.y, 1, 0.03);
  EXPECT_NEAR(stack.player().body.feet.y, 3, 0.05);
  EXPECT_EQ(StateName(stack.player()), "idle");
  EXPECT_TRUE(stack["crate"].body.velocity == Vec2{});
}

TEST(Crates, ArePushedTumbleOffALedgeAndReplicateWithTheirAngle) {
  Match match(Hero({"P...........", "######......", "######......", "######......", "############"},
                   {R"({"type": "crate", "x": 3, "y": 1})"})
                  .Load());
  TestClient& client = match.Join();
  client->controls().SetStick({0.5F, 0});
  const Entity& crate = FirstOf(match.room(), "crate");
  for (int step = 0; step < 400; ++step) {
    match.Run(1);
    if (crate.body.feet.x > 6.2F) client->controls().SetStick({});
    if (client->replica().step() != match.room().step()) continue;
    ASSERT_NEAR(BodyAt(*client.Sees(crate.id), match.room().step()).angle, crate.body.z, 1.0 / 64);
  }
  EXPECT_NEAR(crate.body.feet.y, 1, 0.03);
  EXPECT_GT(std::abs(crate.body.z), 1);
  EXPECT_NEAR(std::remainder(crate.body.z, std::numbers::pi / 2), 0, 0.02);
}

TEST(Crates, CannotBePushedThroughAWallAndABallRollsAndComesHome) {
  Arena wall(Hero({".......#", "P......#", "########"}, {R"({"type": "crate", "x": 3, "y": 2})"}));
  wall.controls().SetStick({1, 0});
  wall.Step(600);
  EXPECT_NEAR(wall["crate"].body.feet.x, 6.5, 0.03);
  EXPECT_NEAR(wall.player().body.feet.x, 5.65, 0.04);

  Arena pit(Hero({"P.......", "#####..."}, {R"({"type": "ball", "x": 2, "y": 1})"}));
  pit.controls().SetStick({1, 0});
  pit.Step(25);
  pit.controls().SetStick({});
  EXPECT_LT(pit["ball"].body.vz, -1) << "it spins clockwise";
  EXPECT_GT(pit.StepUntil([&] { return pit["ball"].placed_step > 1; }), 0);
}

TEST(Crates, SlideAndStopFromAbove) {
  TestGame game = BundledOn("dungeon", {"..........", "P.........", ".........."});
  game.objects = {R"({"type": "crate", "x": 2.5, "y": 1.5})"};
  Arena arena(game);
  arena.controls().SetStick({1, 0});
  arena.Step(60);
  arena.controls().SetStick({});
  arena.Step(120);
  EXPECT_GT(arena["crate"].body.feet.x, 3.5);
  EXPECT_LT(arena["crate"].body.feet.x, 9);
  EXPECT_NEAR(arena["crate"].body.feet.y, 1.5, 0.01);
}

TEST(Projectiles, AtTopSpeedHitTheFirstTargetAndStopAtAThinWall) {
  TestGame game{
      .rows = {std::string(30, '.'), "P" + std::string(29, '.'), std::string(30, '#')},
      .objects = {
          R"({"type": "solid", "x": 20, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 2}]})"}};
  game.kinds = {{"bullet",
                 "size = [0.1, 0.1]\nbody = 'flying'\nteam = 'heroes'\nstates.a.step = [{ do = "
                 "'hit', damage = 1, targets = 1 }]"},
                {"target", "hp = 9\nsize = [0.1, 1]\n[states.a]"}};
  Arena arena(game);
  for (const float x : {10.4F, 10.1F, 20.2F}) arena.Spawn("target", {x, 1});
  const Entity& bullet = arena.Spawn("bullet", {1, 1.5F}, {kTopSpeed, 0});
  arena.Step(30);
  EXPECT_NEAR(bullet.body.feet.x, 19.95, 1e-3);
  const auto entities = arena.room().entities();
  EXPECT_EQ(std::vector({entities[1].hp, entities[2].hp, entities[3].hp}), std::vector({9, 8, 9}));
}

TEST(Teleports, TwoThatLeadToEachOtherDoNotTrapAnyone) {
  const auto portal = [](const char* name, int x, const char* to) {
    return std::string(R"({"type": "gate", "y": 3, "name": ")") + name + R"(", "x": )" +
           std::to_string(x) + R"(, "properties": [{"name": "destination", "value": ")" + to +
           "\"}]}";
  };
  Arena arena(TestGame{
      .kinds = {{"player", "hp = 1\nstates.a.step = [{ do = 'move', speed = 5 }]"},
                {"gate", "body = 'fixed'\nstates.a.step = [{ do = 'teleport', who = 'players' }]"}},
      .objects = {portal("a", 5, "b"), portal("b", 20, "a")}});
  arena.controls().SetStick({1, 0});
  arena.Step(80);
  EXPECT_GT(arena.player().body.feet.x, 24);
  arena.controls().SetStick({-1, 0});
  arena.Step(80);
  EXPECT_LT(arena.player().body.feet.x, 4);
}

TEST(Values, FractionsOfAPointAddUp) {
  Arena arena(TestGame{.kinds = {{"player",
                                  "hp = 100\nstates.a.step = [{ do = 'heal', amount = 0.1 }, { do "
                                  "= 'score', amount = 0.25 }]"}}});
  arena.player().hp = 1;
  arena.Step(100);
  EXPECT_EQ(arena.player().hp, 11);
  EXPECT_EQ(arena.player().score, 25);
}

TEST(Physics, RandomPlayAmongCratesPlatformsAndSlopesNeverEntersAWall) {
  ForAllSeeds(12, [](Random& random) {
    TestGame game = Hero(Rows(12, "#" + std::string(22, '.') + "#"));
    game.rows[0][2] = 'P';
    game.rows.back() = std::string(24, '#');
    const auto number = [&](double low, double high) {
      return std::to_string(random.Between(low, high));
    };
    for (int i = 0; i < 20; ++i) {
      const std::string place = R"("x": )" + number(3, 20) + R"(, "y": )" + number(3, 11);
      const std::array<std::string, 5> sorts = {
          R"("type": "crate")", R"("type": "ball")",
          R"("type": "lift", "polyline": [{"x": 0, "y": 0}, {"x": 3, "y": -2}])",
          R"("type": "solid", "width": 3, "height": 0.4, "rotation": )" + number(-80, 80),
          R"("type": "solid", "ellipse": true, "width": 2, "height": 1)"};
      game.objects.push_back("{" + place + ", " + sorts[i % sorts.size()] + "}");
    }
    Arena arena(game, random.Next());
    for (int step = 0; step < 3000; ++step) {
      if (random.Chance(0.02))
        arena.controls().SetStick({static_cast<float>(random.Between(-1, 1.3)), 0});
      if (random.Chance(0.03)) arena.Hold("jump", random.Chance(0.5));
      arena.Step();
      ASSERT_FALSE(arena.room().level().Overlaps(arena.player().body.Bounds(), 0)) << step;
    }
    for (const Entity& it : arena.room().entities())
      EXPECT_GT(it.body.feet.y, it.kind->mover.loose() ? 0.9 : -1) << it.kind->name;
  });
}

TEST(LooseBodies, AHeapOnOneSpotIsLetInAsItMakesRoom) {
  Arena arena(TestGame{.settings = "view = 'top_down'",
                       .rows = std::vector<std::string>(60, "P" + std::string(59, '.')),
                       .kinds = {{"crate", "body = 'crate'\nsize = [1, 1]\nstates.a = {}"}}});
  const auto moved = [&] {
    return std::ranges::count_if(arena.room().entities(), [](const Entity& it) {
      return it.kind->name == "crate" && it.body.feet != it.home;
    });
  };
  for (int i = 0; i < 200; ++i)
    arena.room().Add({&KindNamed(arena.room().game(), "crate"), {30, 30}});
  arena.Step(2);
  EXPECT_EQ(arena.Count("crate"), 200);
  EXPECT_THAT(moved(), testing::AllOf(testing::Gt(0), testing::Le(LooseBodies::kMostInHeap + 1)));
  EXPECT_GT(arena.StepUntil([&] { return moved() > int64_t{2} * LooseBodies::kMostInHeap; }), 0);
}

TEST(LooseBodies, MoreThanCanBeAwakeAtOnceAllComeToRest) {
  constexpr int kSide = 50;
  TestGame game{.rows = {"P"},
                .kinds = {{"crate", "body = 'crate'\nsize = [0.5, 0.5]\nstates.a = {}"}}};
  for (int row = 0; row < kSide; ++row)
    game.rows.insert(game.rows.end(), {std::string(kSide, 'c'), ".", std::string(kSide, '#')});
  for (std::string& row : game.rows) row.resize(kSide, '.');
  Arena arena(game);
  const auto fallen = [&] {
    return std::ranges::count_if(arena.room().entities(), [](const Entity& it) {
      return it.kind->name == "crate" && it.body.feet.y < it.home.y;
    });
  };
  arena.Step(5);
  EXPECT_EQ(fallen(), LooseBodies::kMostAwake);
  EXPECT_GT(arena.StepUntil([&] { return fallen() == int64_t{kSide} * kSide; }), 0);
}

}  // namespace
}  // namespace statecraft
