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
  std::vector<bool> free(ways_.size());
  for (NodeId node = 0; node < free.size(); ++node) {
    free[node] = !level.Overlaps(BodyAt(CentreOf(node)), z);
  }
  for (NodeId node = 0; node < free.size(); ++node) {
    if (!free[node]) continue;
    const Vec2 centre = CentreOf(node);
    const auto [column, row] = CellOf(centre);
    const bool open = !level.Overlaps(BodyAt(centre).Grown({kSpacing, kSpacing}), z);
    // Each link is tested once, and set at both ends.
    for (size_t way = 0; way < kWays.size() / 2; ++way) {
      const int x = column + kWays[way][0];
      if (x < 0 || x >= columns_ || row + kWays[way][1] >= rows_) continue;
      const NodeId other = Neighbour(node, way);
      if (!free[other] || (!open && !CanGoStraight(centre, CentreOf(other)))) continue;
      ways_[node] |= 1U << way;
      ways_[other] |= 1U << (way + kWays.size() / 2);
    }
  }
  FindRegions(free);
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
