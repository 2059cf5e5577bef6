#include "shared/collision/box_tree.h"

#include <gtest/gtest.h>

#include "tests/support/property.h"

namespace statecraft {
namespace {

TEST(BoxTree, FindsExactlyTheBoxesThatOverlap) {
  ForAllSeeds(50, [](Random& random) {
    const auto point = [&](double most) {
      const auto x = static_cast<float>(std::round(random.Between(0, most)));
      return Vec2{x, static_cast<float>(std::round(random.Between(0, most)))};
    };
    const auto box = [&] { return Box{{}, point(12)}.Moved(point(60)); };
    std::vector<Box> boxes(random.Next() % 200);
    std::ranges::generate(boxes, box);
    const BoxTree tree(boxes);
    for (int query = 0; query < 20; ++query) {
      const Box area = box();
      std::vector<uint32_t> wanted;
      for (uint32_t index = 0; index < boxes.size(); ++index) {
        if (boxes[index].Overlaps(area)) wanted.push_back(index);
      }
      std::vector<uint32_t> found;
      tree.Query(area, [&](uint32_t index) {
        found.push_back(index);
        return true;
      });
      std::ranges::sort(found);
      EXPECT_EQ(found, wanted);
    }
  });
}

}  // namespace

}  // namespace statecraft
