#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/replica/pose.h"
#include "shared/machine/timeline.h"
#include "tests/server/bodies/scenes.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TestGame WithPlayer(const std::string& player) {
  return {.kinds = {{"player", "hp = 10\n" + player}}};
}

// A tunnel 1 m high, from x = 2 to 6.
TestGame InATunnel(const std::string& player) {
  TestGame game = WithPlayer(player);
  game.rows = {"..........", "..####....", "...P......", "##########"};
  return game;
}

TEST(BodyValues, AMachineSetsAndAddsToItsVelocityByItsFacing) {
  Arena arena(WithPlayer(R"toml(
    gravity = 0
    [states.a]
    enter = [{ do = "face", toward = "back" }, { do = "set_velocity", x = "2 * facing_x", y = 3 }]
    step = [{ do = "add_velocity", y = -1, when = "vy > 1" }])toml"));
  EXPECT_EQ(arena.player().body.velocity, (Vec2{-2, 3}));
  arena.Step(10);
  EXPECT_EQ(arena.player().body.velocity, (Vec2{-2, 1}));
  EXPECT_FALSE(arena.player().body.grounded);
}

TEST(BodyValues, GravityAndTheFallingSpeedLastAsLongAsTheState) {
  Arena arena(WithPlayer(R"toml(
    states.hang = { step = [{ do = "body", gravity = 0 }], transitions = [{ to = "glide", after = "1s" }] }
    states.glide = { step = [{ do = "body", max_fall_speed = 2 }], transitions = [{ to = "fall", after = "1s" }] }
    [states.fall])toml"));
  arena.room().Teleport(arena.player(), {5, 40});
  arena.Step(59);
  EXPECT_EQ(arena.player().body.feet.y, 40);
  arena.Step(60);
  EXPECT_EQ(arena.player().body.velocity.y, -2);
  arena.Step(30);
  EXPECT_FLOAT_EQ(arena.player().body.velocity.y, -17);
}

TEST(BodyValues, ADashWithTheStickStraightDownGoesDown) {
  for (const auto& [keys, stick, velocity] :
       {std::tuple("", Vec2{0, -1}, Vec2{0, -20}), std::tuple("", Vec2{-0.6F, 0.8F}, Vec2{-20, 0}),
        std::tuple(", any_direction = true", Vec2{-0.6F, 0.8F}, Vec2{-12, 16})}) {
    Arena arena(WithPlayer(Format(
        "gravity = 0\nstates.a.step = [{{ do = 'dash', speed = 20, toward = 'stick'{} }}]", keys)));
    arena.room().Teleport(arena.player(), {20, 20});
    arena.controls().SetStick(stick);
    arena.Step();
    EXPECT_LT(Length(arena.player().body.velocity - velocity), 0.2) << keys;
  }
}

TEST(BodyValues, WhatCouldNotWorkIsRefusedWithItsCause) {
  for (const auto& [hook, cause] :
       {std::pair("enter = [{ do = 'jump', speed = -20 }]", "0 or more"),
        std::pair("enter = [{ do = 'dash', speed = '-4 * 5' }]", "0 or more"),
        std::pair("enter = [{ do = 'body', gravity = 0 }]", "belongs in 'step'"),
        std::pair("step = [{ do = 'body', solid = false }]", "needs solid = true"),
        std::pair("step = [{ do = 'set_velocity' }]", "give 'x', 'y' or 'z'"),
        std::pair("step = [{ do = 'stop', when = 'free(head)' }]", "probe"),
        std::pair("step = [{ do = 'stop', when = 'tile(ice) > 0' }]", "tile property")}) {
    EXPECT_THAT(WithPlayer(std::string("[states.a]\n") + hook).Check(),
                ElementsAre(HasSubstr(cause)));
  }
}

TEST(BodyValues, GrowingWaitsForRoom) {
  Arena arena(InATunnel(R"toml(
    size = [0.7, 0.7]
    params = { tight = false }
    states.a.step = [{ do = "move", speed = 3 }, { do = "body", size = [0.7, 1.4] }, { do = "set", param = "tight", value = "cramped" }])toml"));
  arena.Step(30);
  EXPECT_FLOAT_EQ(arena.player().body.shape.Size().y, 0.7F);
  EXPECT_EQ(arena.player().Get("tight"), 1);
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntil([&] { return arena.player().body.shape.Size().y > 1; }), 0);
  EXPECT_NEAR(arena.player().body.feet.x, 6.4, 0.06);
  EXPECT_EQ(arena.player().body.feet.y, 1);
}

TEST(BodyValues, BecomingTallerWaitsForRoom) {
  TestGame game = InATunnel(
      "size = [0.7, 0.7]\nstates.a = { enter = [{ do = 'become', kind = 'tall' }], step = [{ do = "
      "'move', speed = 3 }] }");
  game.kinds["tall"] = "hp = 10\nsize = [0.7, 1.4]\n[states.a]";
  Arena arena(game);
  arena.Step(70);
  EXPECT_EQ(arena.player().kind->name, "player");
  EXPECT_EQ(arena.player().body.feet, (Vec2{3.5F, 1}));
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntil([&] { return arena.Count("tall") == 1; }), 0);
  EXPECT_EQ(arena.player().body.feet.y, 1);
}

TEST(BodyValues, OneThatIsMadeWhereItCannotFitIsNotPutUnderTheMap) {
  Arena arena(InATunnel("size = [0.7, 2.4]\n[states.a]"));
  arena.Step(90);
  EXPECT_GE(arena.player().body.feet.y, 1);
}

TEST(BodyValues, AHitStopHoldsBothBodiesAndClipsAndThenTheKnockbackGoesOn) {
  TestGame game = WithPlayer(
      "clips.Swing = '1s'\n[states.a]\nclip = 'Swing'\nstep = [{ do = 'hit', damage = 1, reach = "
      "3, knockback = 6, freeze = '0.1s' }]");
  game.rows[2][4] = 'd';
  game.kinds["dummy"] = "hp = 10\nstates.a.step = [{ do = 'stop', acceleration = 30 }]";
  Arena arena(game);
  ASSERT_EQ(arena.StepUntil([&] { return arena["dummy"].hp == 9; }), 1);
  arena.Step();
  const double phase = PhaseOf(arena.player(), 0);
  arena.Step(5);
  EXPECT_EQ(arena["dummy"].body.feet.x, 4.5F);
  EXPECT_NEAR(PhaseOf(arena.player(), 0), phase, 1e-6);
  arena.Step();
  EXPECT_FLOAT_EQ(arena["dummy"].body.velocity.x, 5.5F);
  EXPECT_GT(arena["dummy"].body.feet.x, 4.5F);
  arena.Step(6);
  EXPECT_NEAR(PhaseOf(arena.player(), 0), phase + 0.1, 1e-6);
}

TEST(BodyValues, AClientSeesTheSizeAndTheHitStop) {
  Match match(WithPlayer(R"toml(
    clips.Walk = "1s"
    [states.a]
    clip = "Walk"
    step = [{ do = "set_velocity", x = 2 }, { do = "body", size = [1, 0.5], when = "held(run)" }, { do = "freeze", time = "2s", when = "pressed(attack)" }])toml")
                  .Load());
  TestClient& client = match.Join();
  const auto body = [&] { return BodyAt(*client.Sees(client.id()), client->replica().step()); };
  const auto phase = [&] {
    return LayerAt(*client.Sees(client.id()), 0, client->replica().step()).phase;
  };
  client->controls().SetButton(2, true);
  client->controls().Tap(1);
  match.Run(30);
  EXPECT_EQ(body().size, (Vec2{1, 0.5F}));
  const double held = phase();
  match.Run(30);
  EXPECT_EQ(phase(), held);
  EXPECT_NEAR(body().feet[0], match.CharacterOf(client).body.feet.x, kToleranceMetres);
  client->controls().SetButton(2, false);
  match.Run(120);
  EXPECT_EQ(body().size, (Vec2{1, 1}));
  EXPECT_GT(phase(), held + 0.5);
}

TEST(BodyValues, ItReadsTheTileUnderfoot) {
  TestGame game = WithPlayer(
      "params = { belt = 0, ice = 0 }\nstates.a.step = [{ do = 'set', param = 'belt', value = "
      "'tile(belt)' }, { do = 'set', param = 'ice', value = 'tile(ICE)' }]");
  game.files["map.tmj"] = R"({"width": 4, "height": 2, "tilewidth": 1, "tileheight": 1,
    "tilesets": [{"firstgid": 1, "image": "", "tilewidth": 1, "tileheight": 1, "tilecount": 3, "columns": 3, "tiles": [
      {"id": 1, "properties": [{"name": "Belt", "type": "float", "value": -2.5}]}, {"id": 2, "type": "ice"}]}],
    "layers": [{"type": "tilelayer", "name": "collision", "data": [0, 0, 0, 0, 1, 2, 3, 0]},
      {"type": "objectgroup", "objects": [{"type": "player", "x": 0.5, "y": 1}]}]})";
  Arena arena(game);
  for (const auto& [x, belt, ice] : {std::tuple(0.9F, 0.0, 0), std::tuple(1.5F, -2.5, 0),
                                     std::tuple(2.1F, 0.0, 1), std::tuple(3.3F, 0.0, 1)}) {
    arena.room().Teleport(arena.player(), {x, 1});
    arena.Step();
    EXPECT_EQ(arena.player().Get("belt"), belt) << x;
    EXPECT_EQ(arena.player().Get("ice"), ice) << x;
  }
}

TEST(Easing, TheDungeonsHeroSlipsIntoADoorwayThatItClips) {
  for (const float y : {2.28F, 2.05F, 2.95F, 1.9F}) {
    Arena arena(BundledOn("dungeon", {"....#...", "....#...", "P.......", "....#...", "....#..."}));
    arena.room().Teleport(arena.player(), {2, y});
    arena.controls().SetStick({1, 0});
    arena.Step(60);
    EXPECT_EQ(arena.player().body.feet.x > 6, y > 2) << y;
  }
}

TEST(Easing, AJumpThatClipsACornerGoesOnUp) {
  Arena arena(BundledOn("platformer",
                        {"......", "......", "###...", "......", "......", "P.....", "######"}));
  arena.room().Teleport(arena.player(), {3.2F, 1});
  arena.Hold("jump");
  EXPECT_GT(arena.StepUntil([&] { return arena.player().body.feet.y > 4; }, 60), 0);
}

TEST(Easing, AllOfALaddersWidthLeadsIntoItsShaft) {
  for (const float x : {2.02F, 2.2F, 2.5F, 2.98F}) {
    Arena arena(BundledOn("platformer", {"P....", "##H##", "..H..", "..H..", "..H..", "#####"}));
    arena.room().Teleport(arena.player(), {x, 5});
    arena.TakeTrace("player");
    arena.controls().SetStick({0, -1});
    EXPECT_GT(arena.StepUntil([&] { return arena.player().body.feet.y == 1; }, 90), 0) << x;
    EXPECT_EQ(arena.TakeTrace("player"), "-idle -ground +climb") << x;
  }
}

TEST(Platformer, TheHeroSlidesDownAWallAndJumpsOffIt) {
  std::vector<std::string> rows(12, "......#");
  rows.insert(rows.end(), {"P.....#", "#######"});
  Arena arena(BundledOn("platformer", rows));
  arena.room().Teleport(arena.player(), {5, 10});
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntilState("player", "slide"), 0);
  arena.Step(20);
  EXPECT_EQ(arena.player().body.velocity.y, -3);
  const Vec2 from = arena.player().body.feet;
  arena.Tap("jump");
  arena.Step(10);
  EXPECT_LT(arena.player().body.feet.x, from.x - 1);
  EXPECT_GT(arena.player().body.feet.y, from.y + 1.5);
}

TEST(Platformer, TheHeroDashesWhereTheStickPoints) {
  for (const Vec2 stick : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-0.6F, 0.8F}, Vec2{0.6F, -0.8F}}) {
    Arena arena(BundledOn("platformer", {"P...................", "####################"}));
    arena.room().Teleport(arena.player(), {10, 10});
    arena.controls().SetStick(stick);
    arena.Tap("dash");
    arena.Step(10);
    EXPECT_LT(Length(arena.player().body.feet - Vec2{10, 10} - stick * 3), 0.05);
  }
}

TEST(Platformer, TheHeroCrawlsThroughATunnelAndGetsUpBeyondIt) {
  Arena arena(BundledOn("platformer", {"..###...", "P.......", "########"}));
  arena.controls().SetStick({0.7F, -0.7F});
  arena.Step(90);
  arena.controls().SetStick({1, 0});
  arena.Step(5);
  EXPECT_EQ(StateName(arena.player()), "crawl");
  ASSERT_GT(arena.StepUntilState("player", "walk"), 0);
  EXPECT_NEAR(arena.player().body.feet.x, 5.45, 0.1);
  EXPECT_FLOAT_EQ(arena.player().body.shape.Size().y, 1.4F);
}

}  // namespace
}  // namespace statecraft
