#include "shared/collision/level.h"

#include <array>

#include "shared/collision/box_tree.h"

namespace statecraft {
namespace {

// Less than this is rounding error.
constexpr float kTouch = kSkin / 4;

// Each solid is listed as this much larger, which covers the skin and the rounding of a slant.
constexpr Vec2 kMargin{2 * kSkin, 2 * kSkin};

}  // namespace

// Most queries are about one body's next few metres, so the tree's answer for the surroundings of
// each patch of the map is kept. That is one short list in place of a walk down a cold tree.
struct Level::Index {
  static constexpr float kPatch = 8;
  /// How far around its patch a list covers, and the longest that is worth keeping.
  static constexpr float kPatchReach = 5;
  static constexpr size_t kLongestList = 24;

  struct Entry {
    Box bounds;
    const Brush* brush = nullptr;
  };

  struct Patch {
    uint32_t first = 0;
    /// Past kLongestList if the tree must be asked.
    uint32_t count = 0;
  };

  template <typename Visit>
  void AskTree(const Box& area, Visit visit) const {
    tree.Query(area, [&](uint32_t index) { return visit(brushes[index]); });
  }

  void ListPatches(const Box& limits) {
    origin = limits.low;
    columns = static_cast<int>(limits.Size().x / kPatch) + 1;
    rows = static_cast<int>(limits.Size().y / kPatch) + 1;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const Vec2 corner =
            origin + Vec2{static_cast<float>(column), static_cast<float>(row)} * kPatch;
        Patch& patch = patches.emplace_back(Patch{static_cast<uint32_t>(entries.size())});
        AskTree(Box{corner, corner + Vec2{kPatch, kPatch}}.Grown({kPatchReach, kPatchReach}),
                [&](const Brush& brush) {
                  entries.push_back({brush.bounds.Grown(kMargin), &brush});
                  return ++patch.count <= kLongestList;
                });
        if (patch.count > kLongestList) entries.resize(patch.first);
      }
    }
  }

  // The patch whose list covers `area`, if there is one.
  const Patch* PatchFor(const Box& area) const {
    const Vec2 at = (area.Centre() - origin) * (1 / kPatch);
    const bool listed = std::max(area.Size().x, area.Size().y) <= 2 * kPatchReach && at.x >= 0 &&
                        at.y >= 0 && at.x < static_cast<float>(columns) &&
                        at.y < static_cast<float>(rows);
    const Patch* patch =
        listed ? &patches[static_cast<int>(at.y) * columns + static_cast<int>(at.x)] : nullptr;
    return patch != nullptr && patch->count <= kLongestList ? patch : nullptr;
  }

  std::vector<Brush> brushes;
  BoxTree tree;
  Vec2 origin;
  int columns = 0;
  int rows = 0;
  std::vector<Patch> patches;
  std::vector<Entry> entries;
};

template <typename Visit>
void Level::Query(const Box& area, Visit visit) const {
  const Index::Patch* patch = index_->PatchFor(area);
  if (patch == nullptr) return index_->AskTree(area, visit);
  for (const Index::Entry& entry : std::span(index_->entries).subspan(patch->first, patch->count)) {
    if (entry.bounds.Overlaps(area) && !visit(*entry.brush)) return;
  }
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
  std::vector<Box> boxes;
  for (const Solid& solid : solids_) {
    const Brush& brush = index_->brushes.emplace_back(solid.outline, solid.type, solid.height);
    boxes.push_back(brush.bounds.Grown(kMargin));
    has_slants_ = has_slants_ || !brush.is_box();
  }
  index_->tree = BoxTree(boxes);
  index_->ListPatches(limits);
}

Level::~Level() = default;

std::optional<Contact> Level::Sweep(const Box& box, Vec2 travel, float z) const {
  std::optional<Contact> first;
  const auto meet = [&](const Brush& brush) {
    brush.Sweep(box, travel, z, first);
    return true;
  };
  ForEachStretch(box, travel, first, [&](const Box& area) { Query(area, meet); });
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

void Level::Collect(const Box& area, size_t most, std::vector<const Brush*>& brushes) const {
  Query(area, [&](const Brush& brush) {
    if (brushes.size() < most) brushes.push_back(&brush);
    return brushes.size() < most;
  });
}

bool Level::CanSee(Vec2 from, Vec2 to) const { return !Sweep(PointAt(from), to - from, kAloft); }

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
  Box centres = limits_.Grown(-half);
  // What is under a side-view map is open, but is no place to be put.
  centres.low.y = std::max(centres.low.y, std::min(half.y, box.Centre().y));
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
