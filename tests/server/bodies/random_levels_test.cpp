#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "tests/server/bodies/scenes.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

Vec2 AnyPoint(Random& random, const Box& within) {
  return {Uniform(random, within.low.x, within.high.x),
          Uniform(random, within.low.y, within.high.y)};
}

// Boxes, fixed solids and triangles, anywhere and of any size.
void Scatter(TestGame& game, Random& random, const Box& within, int count) {
  game.kinds["door"] = kDoor;
  for (int i = 0; i < count; ++i) {
    const Vec2 at = AnyPoint(random, within);
    const auto near = [&] { return AnyPoint(random, Box::Around(at, {3, 3})); };
    const Vec2 half{Uniform(random, 0.05, 0.6), Uniform(random, 0.05, 3)};
    if (random.Chance(0.3)) {
      AddPolygon(game, {near(), near(), near()});
    } else {
      AddObject(game, random.Chance(0.2) ? "door" : "solid",
                Box::Around(at, random.Chance(0.5) ? half : Vec2{half.y, half.x}));
    }
  }
}

Vec2 OpenPlace(Random& random, const Walls& walls, const Box& shape, const Box& within) {
  while (true) {
    const Vec2 feet = AnyPoint(random, within);
    if (!walls.Overlaps(shape.Moved(feet).Grown({0.02F, 0.02F}), 0)) return feet;
  }
}

TEST(RandomLevels, NothingEndsInsideAWallOrOutsideTheMap) {
  ForAllSeeds(24, [](Random& random) {
    const bool from_above = random.Chance(0.5);
    const std::string restless = R"toml(
      hp = 10
      corner_ease = 0.3
      size = [0.6, 0.6]
      circles.far = 99
      any_state = [{ to = "dash", when = "random < 0.03" }, { to = "big", when = "random < 0.02" }, { to = "hunt", when = "random < 0.02" }]
      states.hunt.step = [{ do = "chase", speed = 6, jump = 12 }]
      states.dash.enter = [{ do = "set_velocity", x = "random * 80 - 40", y = "random * 80 - 40" }]
      states.big.step = [{ do = "body", size = [1.7, 1.3] }, { do = "wander", speed = 5 }, { do = "become", kind = "tall", when = "random < 0.005" }])toml";
    TestGame game{.rows = OpenGround(24, 16),
                  .kinds = {{"mob", restless},
                            {"rock", "extends = 'mob'\nsolid = true"},
                            {"tall", "extends = 'mob'\nsize = [0.9, 2.2]"}}};
    if (from_above) game.settings = kFromAbove;
    game.rows[14][1] = 'P';
    game.rows[15] = std::string(24, '#');
    const Box inside{{1, 2}, {23, 15}};
    Scatter(game, random, inside, 14);
    Arena arena(game, random.Next());
    arena.Step();
    for (int i = 0; i < 12; ++i)
      arena.Spawn(
          i % 2 == 0 ? "mob" : "rock",
          OpenPlace(random, arena.room().walls(), ShapeOf({0.6F, 0.6F}, from_above), inside));
    for (int step = 0; step < 400; ++step) {
      arena.Step();
      for (const char* kind : {"mob", "rock", "tall"}) {
        for (const Entity* it : AllOf(arena, kind)) {
          ASSERT_FALSE(arena.room().walls().Overlaps(it->body.Bounds(), 0))
              << kind << " at step " << step;
          ASSERT_TRUE((Box{{0, 0.99F}, {24, 80}}.Contains(it->body.feet)));
          ASSERT_EQ(it->hp, 10);
        }
      }
    }
  });
}

TEST(RandomLevels, NothingIsCrushedThatHadRoomToMove) {
  ForAllSeeds(60, [](Random& random) {
    const bool from_above = random.Chance(0.3);
    const Vec2 size{Uniform(random, 0.4, 1.5), Uniform(random, 0.9, 2)};
    const float speed = Uniform(random, 1, 12);
    TestGame game{
        .rows = OpenGround(40, 30),
        .kinds = {
            {"player", Format("hp = 1\nsolid = true\nsize = [{}, {}]\n[states.a]", size.x, size.y)},
            {"bystander", "extends = 'player'"},
            {"ram", Format("body = 'platform'\nstates.a.step = [{{ do = 'set_velocity', x = {} }}]",
                           speed)}}};
    if (from_above) game.settings = kFromAbove;
    game.rows[29] = std::string(40, '#');
    const float rest = from_above ? size.y / 2 : 0;
    AddPoint(game, "player", {6, 1 + rest});
    if (random.Chance(0.5)) AddPoint(game, "bystander", {8, 1 + rest});
    AddObject(game, "ram", {{3, 0}, {4, 30}});
    // Ramps of 3° to 45° and kerbs, one after another.
    for (Vec2 at{10, 1}; at.x < 24;) {
      const float run = Uniform(random, 1.6, 3);
      const bool kerb = !from_above && random.Chance(0.4);
      const float top =
          at.y + (kerb ? Uniform(random, 0.02, 0.28)
                       : run * std::tan(Uniform(random, 3, 45) * std::numbers::pi_v<float> / 180));
      AddPolygon(game, {at, {40, at.y}, {40, top}, {at.x + (kerb ? 0 : run), top}});
      at = {at.x + run + (random.Chance(0.5) ? 0.0F : 1.0F), top};
    }
    Arena arena(game);
    ASSERT_GT(arena.StepUntil(
                  [&] { return arena["ram"].body.feet.x > 32 || arena.player().dead(); }, 3000),
              0);
    EXPECT_FALSE(arena.player().dead()) << "at " << arena.player().body.feet.x;
    EXPECT_GT(arena.player().body.feet.x, 32);
    for (const Entity* other : AllOf(arena, "bystander")) EXPECT_FALSE(other->dead());
    EXPECT_GT(arena.StepUntil([&] { return arena.player().dead(); }, 900), 0)
        << "the map's edge leaves no room";
  });
}

// The places that a body gets to from `start` by short moves along the axes.
std::vector<Vec2> Flood(const Walls& walls, const Box& shape, Vec2 start) {
  constexpr float kStride = 0.125F;
  std::vector<std::pair<int, int>> found = {{0, 0}};
  std::set seen(found.begin(), found.end());
  std::vector<Vec2> places;
  while (places.size() < found.size()) {
    const auto [x, y] = found[places.size()];
    const Vec2 at =
        places.emplace_back(start + Vec2{static_cast<float>(x), static_cast<float>(y)} * kStride);
    for (const auto& [dx, dy] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const Vec2 move = Vec2{static_cast<float>(dx), static_cast<float>(dy)} * kStride;
      if (!seen.contains({x + dx, y + dy}) && !walls.Sweep(shape.Moved(at), move, 0))
        found.push_back(*seen.emplace(x + dx, y + dy).first);
    }
  }
  return places;
}

TEST(RandomLevels, AChaserFromAboveReachesEveryTargetThatItCanReach) {
  ForAllSeeds(16, [](Random& random) {
    TestGame game{.settings = kFromAbove,
                  .rows = OpenGround(26, 20),
                  .kinds = {{"player", "hp = 1\nbody = 'ghost'\nsize = [0.1, 0.1]\n[states.a]"},
                            {"mob", Format("size = [{}, {}]\ncircles.far = 99\nstates.a.step = [{{ "
                                           "do = 'chase', speed = {} }}]",
                                           Uniform(random, 0.2, 1.5), Uniform(random, 0.2, 1.5),
                                           Uniform(random, 6, 30))}}};
    game.rows[0][0] = 'P';
    const Box inside{{1, 1}, {25, 19}};
    Scatter(game, random, inside, 40);
    Arena arena(game);
    arena.Step();
    const Box shape = ShapeOf(KindNamed(arena.room().game(), "mob").size, true);
    const Vec2 start = OpenPlace(random, arena.room().walls(), shape, inside);
    const std::vector<Vec2> places =
        Flood(arena.room().walls(), shape.Grown({kSkin, kSkin}), start);
    arena.Spawn("mob", start);
    for (int trip = 0; trip < 6; ++trip) {
      const Vec2 goal = places[random.Next() % places.size()];
      arena.room().Teleport(arena.player(), goal);
      ASSERT_GE(arena.StepUntil([&] { return Length(arena["mob"].body.feet - goal) < 0.02; }, 1200),
                0)
          << "it is at " << arena["mob"].body.feet.x << ", " << arena["mob"].body.feet.y
          << " and not " << goal.x << ", " << goal.y;
    }
  });
}

// A walker with the same body is played at random. Wherever it comes to stand, the chaser can get.
TEST(RandomLevels, AJumpingChaserReachesEveryTargetThatItCanReach) {
  ForAllSeeds(16, [](Random& random) {
    TestGame game{.rows = OpenGround(30, 14),
                  .kinds = {{"player",
                             "hp = 1\nsize = [0.7, 0.9]\nstates.a.step = [{ do = 'move', speed = 4 "
                             "}, { do = 'jump', speed = 12, when = 'pressed(jump)' }]"},
                            {"mob",
                             "size = [0.7, 0.9]\ncircles.far = 99\nstates.a.step = [{ do = "
                             "'chase', speed = 4.5, jump = 12.5 }]"}}};
    game.rows[13] = std::string(30, '#');
    for (int platform = 0; platform < 22; ++platform) {
      const size_t length = 1 + random.Next() % 5;
      game.rows[2 + random.Next() % 11].replace(2 + random.Next() % 23, length, length,
                                                random.Chance(0.3) ? '-' : '#');
    }
    game.rows[12][0] = 'P';
    Arena arena(game);
    Vec2 highest = arena.player().body.feet;
    for (int step = 0; step < 4000; ++step) {
      if (random.Chance(0.03)) arena.controls().SetStick({random.Chance(0.5) ? 1.0F : -1.0F, 0});
      if (random.Chance(0.1)) arena.Tap("jump");
      arena.Step();
      if (arena.player().body.grounded && arena.player().body.feet.y >= highest.y)
        highest = arena.player().body.feet;
    }
    arena.controls().SetStick({});
    arena.Step(2);
    arena.room().Teleport(arena.player(), highest);
    arena.Spawn("mob", arena.player().home);
    EXPECT_GE(arena.StepUntil(
                  [&] {
                    return arena["mob"].body.grounded &&
                           Length(arena["mob"].body.feet - highest) < 0.8;
                  },
                  3000),
              0)
        << "it is at " << arena["mob"].body.feet.x << ", " << arena["mob"].body.feet.y
        << " and not " << highest.x << ", " << highest.y << "\n"
        << Join(game.rows, "\n");
  });
}

TEST(RandomLevels, ACrowdOfTwentyPassesAnyDoorThatOneOfThemFits) {
  ForAllSeeds(20, [](Random& random) {
    const Vec2 size{Uniform(random, 0.4, 1.2), Uniform(random, 0.4, 1.2)};
    const bool turned = random.Chance(0.5);
    const auto place = [&](Vec2 at) { return turned ? Vec2{at.y, at.x} : at; };
    TestGame game{
        .settings = kFromAbove,
        .rows = OpenGround(36, 36),
        .kinds = {
            {"player", "hp = 1\n[states.a]"},
            {"mob", Format("hp = 1\nsize = [{}, {}]\nsolid = {}\ncircles.far = 99\nstates.a.step = "
                           "[{{ do = 'chase', speed = {}, stop_at = 1 }}]",
                           size.x, size.y, random.Chance(0.75), Uniform(random, 3, 7))}}};
    const float width = place(size).y + (random.Chance(0.3) ? 0 : Uniform(random, 0, 1.2));
    const Vec2 jamb{Uniform(random, 11, 13), Uniform(random, 2, 30)};
    const float back = jamb.x + Uniform(random, 0.05, 4);
    AddObject(game, "solid", {place({jamb.x, 0}), place({back, jamb.y})});
    AddObject(game, "solid", {place({jamb.x, jamb.y + width}), place({back, 36})});
    AddPoint(game, "player", place({33, Uniform(random, 2, 34)}));
    for (int i = 0; i < 20; ++i)
      AddPoint(game, "mob", place(AnyPoint(random, {{1, 12}, {10, 24}})));
    Arena arena(game);
    const auto through = [&](const Entity* it) { return place(it->body.feet).x > back; };
    EXPECT_GT(
        arena.StepUntil([&] { return std::ranges::all_of(AllOf(arena, "mob"), through); }, 30 * 60),
        0)
        << std::ranges::count_if(AllOf(arena, "mob"), through) << " passed a door of " << width;
    arena.Step(600);
    // They gather round their target, and do not queue.
    for (const Entity* it : AllOf(arena, "mob"))
      EXPECT_LT(it->target_distance, 2 + 6 * std::max(size.x, size.y));
    // They jostle, but nobody stays inside another.
    const auto apart = [&] {
      return DeepestOverlap(AllOf(arena, "mob")) < std::min(size.x, size.y) / 2;
    };
    EXPECT_GE(arena.StepUntil(apart, 60), 0);
  });
}

}  // namespace
}  // namespace statecraft
