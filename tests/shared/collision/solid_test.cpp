#include "shared/collision/solid.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "tests/support/property.h"

namespace statecraft {
namespace {

TEST(Outlines, AnyUntidyConcaveOneSplitsIntoConvexPiecesOfTheSameArea) {
  const auto area = [](std::span<const Vec2> ring) {
    double twice = 0;
    for (size_t i = 0; i < ring.size(); ++i) twice += Cross(ring[i], ring[(i + 1) % ring.size()]);
    return twice / 2;
  };
  ForAllSeeds(200, [&](Random& random) {
    std::vector<Vec2> ring;
    const int corners = 3 + static_cast<int>(random.Next() % 40);
    for (int i = 0; i < corners; ++i) {
      const Vec2 next = FromAngle(static_cast<float>(i * 2 * std::numbers::pi / corners)) *
                        static_cast<float>(random.Between(1, 9));
      if (i > 0 && random.Chance(0.2)) ring.push_back((ring.back() + next) * 0.5F);
      ring.insert(ring.end(), random.Chance(0.2) ? 2 : 1, next);
    }
    const double whole = area(ring);
    if (random.Chance(0.5)) std::ranges::reverse(ring);
    const Outlines pieces = SplitPolygon(ring).value();
    double sum = 0;
    for (const std::vector<Vec2>& piece : pieces) {
      ASSERT_LE(piece.size(), Solid::kMostCorners);
      ASSERT_GT(area(piece), 0);
      sum += area(piece);
    }
    EXPECT_NEAR(sum, whole, 0.1);
  });
}

}  // namespace
}  // namespace statecraft
