#include "server/physics/level.h"

#include <box2d/b2_dynamic_tree.h>
#include <box2d/b2_polygon_shape.h>

#include <array>
#include <map>

namespace statecraft {
namespace {

// Less than this is rounding error.
constexpr float kTouch = kSkin / 4;

b2AABB ToBox2d(const Box& box) { return {{box.low.x, box.low.y}, {box.high.x, box.high.y}}; }

struct Plane {
  Vec2 normal;
  // A point on it. Distances are taken from here, which keeps them precise far from the origin.
  Vec2 point;

  // The gap at which the whole box just touches the plane.
  float Skin() const { return kSkin * (std::abs(normal.x) + std::abs(normal.y)); }

  // How far the nearest corner of the box, shrunk by the skin, is in front of the plane.
  float Gap(const Box& box) const {
    const Vec2 corner{normal.x > 0 ? box.low.x + kSkin : box.high.x - kSkin,
                      normal.y > 0 ? box.low.y + kSkin : box.high.y - kSkin};
    return Dot(normal, corner - point);
  }
};

}  // namespace

// A solid as the planes that can separate it from a box: its bounds, and its slanted sides.
struct Level::Brush {
  Box bounds;
  float height = kFullHeight;
  std::vector<Plane> slants;

  explicit Brush(const Solid& solid)
      : bounds{solid.outline[0], solid.outline[0]}, height(solid.height) {
    // About its first corner, since Box2D's checks lose precision far from the origin.
    std::vector<b2Vec2> corners;
    for (const Vec2 corner : solid.outline) {
      bounds = bounds.Including(corner);
      corners.emplace_back(corner.x - solid.outline[0].x, corner.y - solid.outline[0].y);
    }
    b2PolygonShape shape;
    shape.Set(corners.data(), static_cast<int>(corners.size()));
    for (int i = 0; i < shape.m_count; ++i) {
      const Vec2 normal{shape.m_normals[i].x, shape.m_normals[i].y};
      const Vec2 corner{shape.m_vertices[i].x, shape.m_vertices[i].y};
      if (normal.x != 0 && normal.y != 0) slants.push_back({normal, solid.outline[0] + corner});
    }
  }

  template <typename Test>
  bool AllPlanes(Test test) const {
    return test(Plane{{0, 1}, bounds.high}) && test(Plane{{0, -1}, bounds.low}) &&
           test(Plane{{1, 0}, bounds.high}) && test(Plane{{-1, 0}, bounds.low}) &&
           std::ranges::all_of(slants, test);
  }

  bool Overlaps(const Box& box) const {
    return AllPlanes([&](const Plane& plane) { return plane.Gap(box) <= 0; });
  }

  // Clips the travel against each plane: the box is inside from the last entry to the first exit.
  std::optional<Contact> Sweep(const Box& box, Vec2 travel) const {
    Contact contact{.fraction = -INFINITY};
    float leaves = 1;
    const bool crosses = AllPlanes([&](const Plane& plane) {
      const float gap = plane.Gap(box);
      const float approach = -Dot(plane.normal, travel);
      const float skin = plane.Skin();
      if (gap <= 0) {
        if (approach < 0) leaves = std::min(leaves, gap / approach);
        return true;
      }
      if (approach <= 1e-6F || gap - approach >= skin) return false;
      if (const float enters = (gap - skin) / approach; enters > contact.fraction) {
        contact = {enters, plane.normal};
      }
      return true;
    });
    if (!crosses || contact.normal == Vec2{} || contact.fraction >= leaves) return std::nullopt;
    if (slants.empty()) contact.box = bounds;
    return contact;
  }
};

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

Level::Level(const Box& limits, std::span<const Solid> solids)
    : limits_(limits), index_(std::make_unique<Index>()) {
  std::vector<Brush>& brushes = index_->brushes;
  for (const Solid& solid : solids) brushes.emplace_back(solid);
  const Box outer = limits.Grown({4, 4});
  for (const Box& wall :
       {Box{outer.low, {limits.low.x, outer.high.y}}, Box{{limits.high.x, outer.low.y}, outer.high},
        Box{outer.low, {outer.high.x, limits.low.y}},
        Box{{outer.low.x, limits.high.y}, outer.high}}) {
    brushes.emplace_back(Solid::FromBox(wall));
  }
  for (Brush& brush : brushes) {
    index_->tree.CreateProxy(ToBox2d(brush.bounds), &brush);
    has_slants_ = has_slants_ || !brush.slants.empty();
  }
}

Level::~Level() = default;

std::optional<Contact> Level::Sweep(const Box& box, Vec2 travel, float z) const {
  std::optional<Contact> first;
  Query(box.Including(box.low + travel).Including(box.high + travel), [&](const Brush& brush) {
    if (z >= brush.height) return true;
    const std::optional<Contact> contact = brush.Sweep(box, travel);
    if (contact && (!first || contact->fraction < first->fraction)) first = contact;
    return true;
  });
  return first;
}

bool Level::Overlaps(const Box& box, float z) const {
  bool overlaps = false;
  Query(box, [&](const Brush& brush) {
    overlaps = z < brush.height && brush.Overlaps(box);
    return !overlaps;
  });
  return overlaps;
}

bool Level::CanSee(Vec2 from, Vec2 to) const {
  return !Sweep(Box::Around(from, {2 * kSkin, 2 * kSkin}), to - from,
                std::numeric_limits<float>::max());
}

float Level::FloorUnder(const Box& box, float z) const {
  float floor = 0;
  Query(box, [&](const Brush& brush) {
    if (brush.height <= z && brush.Overlaps(box)) floor = std::max(floor, brush.height);
    return true;
  });
  return floor;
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
    Vec2 normal;
    float least_worn = INFINITY;
    const bool close = z < brush.height && brush.AllPlanes([&](const Plane& plane) {
      const float worn = plane.Skin() - plane.Gap(box);
      if (worn < least_worn) normal = plane.normal;
      least_worn = std::min(least_worn, worn);
      return worn > plane.Skin() / 2;
    });
    // Anything deeper is not rounding, and the body is left to walk out.
    if (close && least_worn < 4 * kSkin) move = normal * least_worn;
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

std::vector<Box> MergeCells(std::span<const uint32_t> cells, int width, int height) {
  std::vector<Box> boxes;
  // Runs go across first, so that floors are long. A run extends an equal one in the row above.
  std::map<std::pair<int, int>, size_t> above;
  for (int row = 0; row < height; ++row) {
    const std::span<const uint32_t> line = cells.subspan(static_cast<size_t>(row) * width, width);
    const auto bottom = static_cast<float>(height - row - 1);
    std::map<std::pair<int, int>, size_t> here;
    for (int x = 0; x < width; ++x) {
      const int start = x;
      while (x < width && line[x] != 0) ++x;
      if (x == start) continue;
      const auto same = above.find({start, x});
      const size_t index = same == above.end() ? boxes.size() : same->second;
      if (index == boxes.size()) {
        boxes.push_back({{static_cast<float>(start), bottom}, {static_cast<float>(x), bottom + 1}});
      }
      boxes[index].low.y = bottom;
      here[{start, x}] = index;
    }
    above = std::move(here);
  }
  return boxes;
}

}  // namespace statecraft
