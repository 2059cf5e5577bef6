#include "server/physics/level.h"

#include <box2d/b2_dynamic_tree.h>

#include <array>

namespace statecraft {
namespace {

// Less than this is rounding error.
constexpr float kTouch = kSkin / 4;

b2AABB ToBox2d(const Box& box) { return {{box.low.x, box.low.y}, {box.high.x, box.high.y}}; }

}  // namespace

struct Level::Index {
  std::vector<Brush> brushes;
  b2DynamicTree tree;
};

template <typename Visit>
void Level::Query(const Box& area, Visit visit) const {
  struct Callback {
    const b2DynamicTree& tree;
    Visit& visit;

    bool QueryCallback(int proxy) {
      return visit(*static_cast<const Brush*>(tree.GetUserData(proxy)));
    }
  } callback{index_->tree, visit};
  index_->tree.Query(&callback, ToBox2d(area));
}

Level::Level(const Box& limits, std::vector<Solid> solids)
    : limits_(limits), solids_(std::move(solids)), index_(std::make_unique<Index>()) {
  const Box outer = limits.Grown({4, 4});
  for (const Box& wall :
       {Box{outer.low, {limits.low.x, outer.high.y}}, Box{{limits.high.x, outer.low.y}, outer.high},
        Box{outer.low, {outer.high.x, limits.low.y}},
        Box{{outer.low.x, limits.high.y}, outer.high}}) {
    solids_.push_back(Solid::FromBox(wall));
  }
  index_->brushes.reserve(solids_.size());
  for (const Solid& solid : solids_) {
    Brush& brush = index_->brushes.emplace_back(solid.outline, solid.type, solid.height);
    index_->tree.CreateProxy(ToBox2d(brush.bounds), &brush);
    has_slants_ = has_slants_ || !brush.is_box();
  }
}

Level::~Level() = default;

std::optional<Contact> Level::Sweep(const Box& box, Vec2 travel, float z) const {
  std::optional<Contact> first;
  Query(box.Including(box.low + travel).Including(box.high + travel), [&](const Brush& brush) {
    brush.Sweep(box, travel, z, first);
    return true;
  });
  return first;
}

bool Level::Overlaps(const Box& box, float z, Solid::Type type) const {
  bool overlaps = false;
  Query(box, [&](const Brush& brush) {
    overlaps = brush.type == type && z < brush.height && brush.Overlaps(box);
    return !overlaps;
  });
  return overlaps;
}

bool Level::CanSee(Vec2 from, Vec2 to) const {
  return !Sweep(Box::Around(from, {2 * kSkin, 2 * kSkin}), to - from, kAloft);
}

float Level::FloorUnder(const Box& box, float z) const {
  float floor = 0;
  Query(box, [&](const Brush& brush) {
    if (brush.height <= z && brush.Overlaps(box)) floor = std::max(floor, brush.height);
    return true;
  });
  return floor;
}

void Level::ListNear(const Box& area, std::vector<uint32_t>& indices) const {
  indices.clear();
  Query(area, [&](const Brush& brush) {
    indices.push_back(&brush - index_->brushes.data());
    return true;
  });
}

std::optional<Box> Level::ClearMoves(const Box& box, const Box& reach) const {
  std::optional<Box> clear = reach;
  Query({box.low + reach.low, box.high + reach.high}, [&](const Brush& brush) {
    const Box taken{brush.bounds.low - box.high, brush.bounds.high - box.low};
    if (!taken.Grown({-kTouch, -kTouch}).Overlaps(*clear)) return true;
    // Cut on the side where the solid is furthest off.
    const std::array<float, 4> gaps = {taken.low.x, -taken.high.x, taken.low.y, -taken.high.y};
    const std::array<float*, 4> sides = {&clear->high.x, &clear->low.x, &clear->high.y,
                                         &clear->low.y};
    const size_t side = std::ranges::max_element(gaps) - gaps.begin();
    if (gaps[side] < -kTouch) {
      clear.reset();
      return false;
    }
    *sides[side] = std::max(gaps[side], 0.0F) * (side % 2 == 0 ? 1.0F : -1.0F);
    return true;
  });
  return clear;
}

Vec2 Level::RestoreSkin(const Box& box, float z) const {
  Vec2 move;
  Query(box, [&](const Brush& brush) {
    if (brush.type != Solid::Type::kWall || z >= brush.height) return true;
    // Anything deeper is not rounding, and the body is left to walk out.
    if (const Vec2 out = brush.WayOut(box); Length(out) < 4 * kSkin) move = out;
    return move == Vec2{};
  });
  return move;
}

std::optional<Vec2> Level::WayOut(const Box& box) const {
  constexpr float kStride = 0.125F;
  constexpr int kStrides = 48;
  constexpr std::array<Vec2, 8> kWays = {
      {{0, 1}, {1, 0}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
  const Vec2 half = box.Size() * 0.5F;
  const Box centres = limits_.Grown(-half);
  const Vec2 inward = centres.Clamp(box.Centre()) - box.Centre();
  if (!Overlaps(box.Moved(inward), 0)) return inward;
  for (int strides = 1; strides <= kStrides; ++strides) {
    for (const Vec2 way : kWays) {
      const Vec2 move = inward + way * (kStride * static_cast<float>(strides));
      if (!centres.Contains(box.Centre() + move) || Overlaps(box.Moved(move), 0)) continue;
      const Vec2 back = way * -kStride;
      const std::optional<Contact> contact = Sweep(box.Moved(move), back, 0);
      return move + back * (contact ? std::max(contact->fraction, 0.0F) : 0);
    }
  }
  return std::nullopt;
}

}  // namespace statecraft
