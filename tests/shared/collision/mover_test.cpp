#include "shared/collision/mover.h"

#include <gtest/gtest.h>

#include "server/physics/point_grid.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

struct Rig {
  Rig(const std::vector<Solid>& solids, Vec2 feet, bool top_down = false)
      : level({{-10, -100}, {1100, 100}}, solids), definition{.top_down = top_down, .gravity = 30} {
    mover.shape = ShapeOf({0.8F, 1.6F}, top_down);
    PlaceMover(mover, definition, level, feet);
  }

  void Step(float speed_x) {
    mover.velocity.x = speed_x;
    StepMover(mover, definition, level);
  }

  Level level;
  MoverDefinition definition;
  Mover mover;
};

Solid Block(float left, float bottom, float right, float top) {
  return Solid::FromBox({{left, bottom}, {right, top}});
}

TEST(Mover, CrossesAThousandSeamsBothWaysWithNoDipAndNoStepInTheAir) {
  std::vector<Solid> tiles;
  tiles.reserve(1000);
  for (int x = 0; x < 1000; ++x)
    tiles.push_back(Block(static_cast<float>(x), 0, static_cast<float>(x + 1), 1));
  for (const float speed : {2.0F, 6.0F, 37.0F, -2.0F, -6.0F, -37.0F}) {
    Rig rig(tiles, {speed > 0 ? 1.0F : 999.0F, 1});
    while (rig.mover.feet.x >= 1 && rig.mover.feet.x <= 999) {
      const float before = rig.mover.feet.x;
      rig.Step(speed);
      ASSERT_NEAR(rig.mover.feet.x - before, speed / 60, 1e-4) << before;
      ASSERT_TRUE(rig.mover.grounded && rig.mover.feet.y == 1) << before;
    }
  }
}

TEST(Mover, FallsAsFastAgainstAWallAsInTheOpen) {
  std::vector<Solid> solids = {Block(0, -1, 20, 0)};
  for (int y = 0; y < 40; ++y)
    solids.push_back(Block(10, static_cast<float>(y), 11, static_cast<float>(y + 1)));
  const auto steps_to_land = [&](float x, float push) {
    Rig rig(solids, {x, 35});
    int steps = 0;
    for (; !rig.mover.grounded && steps < 1000; ++steps) rig.Step(push);
    EXPECT_EQ(rig.mover.feet.y, 0);
    return steps;
  };
  EXPECT_EQ(steps_to_land(9.6F, 6), steps_to_land(3, 0));
}

TEST(Mover, StandsStillOnASlopeAndWalksOverItWithoutLeavingTheGround) {
  const std::vector<Solid> hill = {Block(0, -1, 30, 0), {{{5, 0}, {15, 0}, {10, 5}}}};
  Rig rig(hill, {1, 0});
  for (int step = 0; step < 180; ++step) {
    rig.Step(6);
    ASSERT_TRUE(rig.mover.grounded) << rig.mover.feet.x;
    if (step != 60) continue;
    const Vec2 rest = rig.mover.feet;
    ASSERT_GT(rest.y, 2);
    for (int idle = 0; idle < 600; ++idle) rig.Step(0);
    EXPECT_LT(Length(rig.mover.feet - rest), 0.001);
  }
  EXPECT_NEAR(rig.mover.feet.x, 19, 0.05);
}

TEST(Mover, NeverTunnelsAndFitsAGapOfItsOwnWidth) {
  Rig fast({Block(0, -1, 50, 0), Block(20, 0, 20.05F, 9)}, {1, 0});
  for (int step = 0; step < 30; ++step) fast.Step(1e9F);
  EXPECT_NEAR(fast.mover.feet.x, 19.6, 1e-3);

  Rig snug({Block(0, 0, 4.6F, 5), Block(5.4F, 0, 9, 5), Block(0, -2, 9, -1)}, {5, 6});
  for (int step = 0; step < 90; ++step) snug.Step(0);
  EXPECT_EQ(snug.mover.feet.y, -1);
}

TEST(Mover, IsPlacedOutsideAWall) {
  const Rig rig({Block(0, -1, 20, 0), Block(4, 0, 8, 1)}, {6, 0.3F});
  EXPECT_TRUE(rig.mover.grounded);
  EXPECT_EQ(rig.mover.feet.y, 1);
}

TEST(Mover, RandomInputOnRandomGeometryNeverPenetrates) {
  ForAllSeeds(150, [](Random& random) {
    const auto between = [&](double low, double high) {
      return static_cast<float>(random.Between(low, high));
    };
    const float base = random.Chance(0.5) ? 0 : 1000;
    std::vector<Solid> solids = {Block(base - 1, -1, base + 31, 0), Block(base - 1, 0, base, 99),
                                 Block(base + 30, 0, base + 31, 99)};
    for (int i = 0; i < 25; ++i) {
      const Vec2 at{base + between(0, 30), between(-1, 12)};
      solids.push_back(random.Chance(0.5)
                           ? Block(at.x, at.y, at.x + between(0.1, 4), at.y + between(0.1, 2))
                           : Solid{{at, at + Vec2{between(1, 5), between(-1, 0.5)},
                                    at + Vec2{between(-0.5, 0.5), between(1, 3)}}});
    }
    const bool top_down = random.Chance(0.3);
    Rig rig(solids, {base + 15, 20}, top_down);
    Vec2 wish;
    for (int step = 0; step < 1500; ++step) {
      if (random.Chance(0.04))
        wish = Vec2{between(-1, 1), between(-1, 0.6)} * (random.Chance(0.1) ? 100.0F : 10.0F);
      if (top_down) rig.mover.velocity.y = wish.y;
      if (rig.mover.grounded && random.Chance(0.03))
        Launch(rig.mover, rig.definition, between(5, 25));
      rig.Step(wish.x);
      ASSERT_FALSE(rig.level.Overlaps(rig.mover.Bounds(), 0)) << "step " << step;
    }
  });
}

TEST(MergeCells, CoversExactlyTheSolidCells) {
  ForAllSeeds(50, [](Random& random) {
    std::vector<uint8_t> cells(size_t{12} * 9);
    for (uint8_t& cell : cells) cell = random.Chance(0.7) ? 3 : 0;
    const std::vector<Box> boxes = MergeCells(cells, 12, 9);
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t row = i / 12;
      const Vec2 centre{static_cast<float>(i % 12) + 0.5F, 8.5F - static_cast<float>(row)};
      EXPECT_EQ(std::ranges::count_if(boxes, [&](const Box& box) { return box.Contains(centre); }),
                cells[i] / 3);
    }
  });
}

TEST(PointGrid, FindsWhatAFullScanFinds) {
  ForAllSeeds(100, [](Random& random) {
    const double height = random.Chance(0.3) ? 0 : 200;
    const auto point = [&] {
      return Vec2{static_cast<float>(random.Between(-50, 900)),
                  static_cast<float>(random.Between(0, height))};
    };
    std::vector<Vec2> points(random.Next() % 300);
    PointGrid grid;
    for (uint32_t i = 0; i < points.size(); ++i) grid.Add(points[i] = point(), i);
    grid.Build();
    const Box area = Box::Around(point(), {120, 60});
    std::vector<int> found(points.size());
    grid.ForEachIn(area, [&](uint32_t id, Vec2 /*at*/) { ++found[id]; });
    for (size_t i = 0; i < points.size(); ++i)
      EXPECT_EQ(found[i], area.Contains(points[i]) ? 1 : 0);
  });
}

}  // namespace
}  // namespace statecraft
