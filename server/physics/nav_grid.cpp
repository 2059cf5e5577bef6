#include "server/physics/nav_grid.h"

namespace statecraft {

NavGrid::NavGrid(const Level& level, Vec2 extent, Vec2 body_size, float z)
    : level_(level),
      half_(body_size * 0.5F),
      z_(z),
      columns_(static_cast<int>(extent.x / kSpacing) + 1),
      rows_(static_cast<int>(extent.y / kSpacing) + 1),
      ways_(static_cast<size_t>(columns_) * rows_),
      regions_(ways_.size()) {
  // Each solid marks the nodes and the links that it blocks. Asking the level about every node
  // instead took ten times as long.
  std::vector<bool> free(ways_.size(), true);
  std::vector<uint8_t> cut(ways_.size());
  for (const Solid& solid : level.solids()) {
    if (solid.type == Solid::Type::kWall && z < solid.height)
      Mark(Brush(solid.outline, solid.type), free, cut);
  }
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      const NodeId node = NodeAt(column, row);
      // Each link is looked at once, and set at both ends.
      for (size_t way = 0; way < kWays.size() / 2 && free[node]; ++way) {
        const int x = column + kWays[way][0];
        if (x < 0 || x >= columns_ || row + kWays[way][1] >= rows_ || (cut[node] >> way & 1) != 0)
          continue;
        const NodeId other = Neighbour(node, way);
        if (!free[other]) continue;
        ways_[node] |= 1U << way;
        ways_[other] |= 1U << (way + kWays.size() / 2);
      }
    }
  }
  FindRegions(free);
}

void NavGrid::Mark(const Brush& brush, std::vector<bool>& free, std::vector<uint8_t>& cut) const {
  const Box near = brush.bounds.Grown(half_ + Vec2{kSpacing, kSpacing});
  const auto [left, bottom] = CellOf(near.low);
  const auto [right, top] = CellOf(near.high);
  for (int row = bottom; row <= top; ++row) {
    for (int column = left; column <= right; ++column) {
      const NodeId node = NodeAt(column, row);
      if (!free[node]) continue;
      const Box body = BodyAt(Vec2{static_cast<float>(column), static_cast<float>(row)} * kSpacing);
      free[node] = !brush.Overlaps(body);
      for (size_t way = 0; way < kWays.size() / 2 && free[node]; ++way) {
        std::optional<Contact> contact;
        brush.Sweep(
            body,
            Vec2{static_cast<float>(kWays[way][0]), static_cast<float>(kWays[way][1])} * kSpacing,
            0, contact);
        // Ending just against it is no obstacle.
        if (contact && contact->fraction < 0.999F) cut[node] |= 1U << way;
      }
    }
  }
}

void NavGrid::FindRegions(const std::vector<bool>& free) {
  uint32_t region = 0;
  std::vector<NodeId> pending;
  for (NodeId seed = 0; seed < free.size(); ++seed) {
    if (!free[seed] || regions_[seed] != 0) continue;
    regions_[seed] = ++region;
    pending.push_back(seed);
    while (!pending.empty()) {
      const NodeId node = pending.back();
      pending.pop_back();
      for (size_t way = 0; way < kWays.size(); ++way) {
        if ((ways_[node] >> way & 1) == 0 || regions_[Neighbour(node, way)] != 0) continue;
        regions_[Neighbour(node, way)] = region;
        pending.push_back(Neighbour(node, way));
      }
    }
  }
}

std::array<int, 2> NavGrid::CellOf(Vec2 centre) const {
  const auto cell = [](float metres, int count) {
    return static_cast<int>(
        std::clamp(std::round(metres / kSpacing), 0.0F, static_cast<float>(count - 1)));
  };
  return {cell(centre.x, columns_), cell(centre.y, rows_)};
}

Vec2 NavGrid::CentreOf(NodeId node) const {
  const NodeId row = node / columns_;
  return Vec2{static_cast<float>(node % columns_), static_cast<float>(row)} * kSpacing;
}

std::optional<NavGrid::NodeId> NavGrid::Entry(Vec2 centre) const {
  constexpr int kAround = 2;
  const auto [column, row] = CellOf(centre);
  std::optional<NodeId> best;
  float least = INFINITY;
  for (int y = std::max(row - kAround, 0); y <= std::min(row + kAround, rows_ - 1); ++y) {
    for (int x = std::max(column - kAround, 0); x <= std::min(column + kAround, columns_ - 1);
         ++x) {
      const NodeId node = NodeAt(x, y);
      const float distance = LengthSquared(CentreOf(node) - centre);
      if (distance >= least || regions_[node] == 0 || !CanGoStraight(centre, CentreOf(node)))
        continue;
      least = distance;
      best = node;
    }
  }
  return best;
}

Vec2 NavGrid::Nearest(Vec2 from, Vec2 to) const {
  Vec2 at = from;
  Vec2 travel = to - from;
  for (int slide = 0; slide < 2; ++slide) {
    const std::optional<Contact> contact = level_.Sweep(BodyAt(at), travel, z_);
    const float share = contact ? std::max(contact->fraction, 0.0F) : 1;
    const Vec2 next = at + travel * share;
    if (slide > 0 && !CanGoStraight(from, next)) break;
    at = next;
    if (!contact) break;
    travel = (travel - contact->normal * Dot(travel, contact->normal)) * (1 - share);
  }
  return at;
}

}  // namespace statecraft
