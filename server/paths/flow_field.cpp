// This is Reverse Resumable A*, over convex cells. Costs are of straight lines from turn to turn,
// as in Theta*, so that the shape of the cells does not bend a way across open ground.
//
// When no cell is left that leads to the goal, the search begins again from the nearest cell that
// it has not had. So each part of the map leads to its own nearest point to the goal.

#include "server/paths/flow_field.h"

#include <algorithm>
#include <functional>

namespace statecraft {

namespace {

// How many cells ahead a path is traced.
constexpr size_t kLookAhead = 16;

// Where the line from `from` to `to` crosses a portal's line, as a share of the portal.
float CrossingOf(const NavMesh::Portal& portal, Vec2 from, Vec2 to) {
  const float turn = Cross(portal.b - portal.a, to - from);
  return turn != 0 ? Cross(from - portal.a, to - from) / turn : INFINITY;
}

// The point of a portal that makes the way from `from` to `to` shortest, or nearly.
Vec2 BestPoint(const NavMesh::Portal& portal, Vec2 from, Vec2 to) {
  const Vec2 along = portal.b - portal.a;
  if (Cross(along, from - portal.a) * Cross(along, to - portal.a) >= 0) {
    const bool nearer =
        std::abs(Cross(along, from - portal.a)) < std::abs(Cross(along, to - portal.a));
    return NearestBetween(portal.a, portal.b, nearer ? from : to);
  }
  return portal.a + along * std::clamp(CrossingOf(portal, from, to), 0.0F, 1.0F);
}

template <typename Item>
Item PopLeast(std::vector<Item>& heap) {
  std::ranges::pop_heap(heap, std::greater());
  const Item least = heap.back();
  heap.pop_back();
  return least;
}

}  // namespace

bool FlowField::Knows(Cell cell) const {
  const auto found = entries_.find(cell.chunk);
  return found != entries_.end() && found->second[cell.index].settled;
}

FlowField::Entry& FlowField::Touch(Cell cell) {
  const auto [found, is_new] = entries_.try_emplace(cell.chunk);
  if (is_new) {
    found->second.resize(mesh_->CellsOf(cell.chunk).size());
    size_ += found->second.size();
  }
  return found->second[cell.index];
}

void FlowField::Open(Cell cell, const Entry& entry) {
  Entry& old = Touch(cell);
  if (old.settled || old.cost <= entry.cost) return;
  old = entry;
  open_.push_back({entry.cost + Length(toward_ - entry.point), cell});
  std::ranges::push_heap(open_, std::greater());
}

// What is settled stays right for anybody. Only the order of what is open depends on who asks.
void FlowField::HeadFor(Vec2 centre, int& budget) {
  if (Length(centre - toward_) < NavMesh::kChunkMetres && root_) return;
  toward_ = centre;
  std::erase_if(open_, [&](const Candidate& it) { return At(it.cell).settled; });
  for (Candidate& it : open_) it.estimate = At(it.cell).cost + Length(centre - At(it.cell).point);
  std::ranges::make_heap(open_, std::greater());
  // Never so much that there is nothing left to search with.
  budget -= std::min(static_cast<int>(open_.size()) / 16, budget / 2);
}

void FlowField::Expand(Cell cell, const Entry& entry) {
  mesh_->ListPortals(cell, portals_);
  for (const NavMesh::Portal& portal : portals_) {
    Entry next = entry;
    next.settled = false;
    next.exit = {portal.a, portal.b, cell};
    next.point = NearestBetween(portal.a, portal.b, entry.turn);
    const float share = CrossingOf(entry.exit, next.point, entry.turn);
    const bool straight = entry.exit.to == cell || (share >= 0 && share <= 1);
    if (!straight) {
      next.turn = BestPoint(entry.exit, next.point, entry.turn);
      next.turn_cost += Length(next.turn - entry.turn);
      next.point = NearestBetween(portal.a, portal.b, next.turn);
    }
    next.cost = std::max(entry.cost, next.turn_cost + Length(next.point - next.turn));
    Open(portal.to, next);
  }
}

// Takes a step toward opening the nearest cell to the goal that has no way yet.
void FlowField::SeekRoot(int& budget) {
  const float sure = static_cast<float>(rings_ - 1) * NavMesh::kChunkMetres;
  if (nearest_.empty() || nearest_[0].estimate > std::max(sure, 0.0F)) {
    const std::vector<uint32_t> ring = mesh_->ChunksAround(goal_, rings_);
    for (const uint32_t chunk : ring) {
      for (uint32_t index = 0; index < mesh_->CellsOf(chunk).size(); ++index) {
        if (Knows({chunk, index})) continue;
        nearest_.push_back({Length(mesh_->Nearest({chunk, index}, goal_) - goal_), {chunk, index}});
        std::ranges::push_heap(nearest_, std::greater());
      }
      // So that it Covers whatever a change of the walls could make stale.
      size_ += entries_.try_emplace(chunk, mesh_->CellsOf(chunk).size()).second
                   ? mesh_->CellsOf(chunk).size()
                   : 0;
    }
    budget -= static_cast<int>(ring.size());
    if (!ring.empty()) ++rings_;
    if (!ring.empty() || nearest_.empty()) return;
  }
  const auto [distance, cell] = PopLeast(nearest_);
  if (Knows(cell)) return;
  if (roots_++ == 0) root_ = cell;
  const Vec2 point = mesh_->Nearest(cell, goal_);
  Open(cell, {{point, point, cell}, point, distance, point, distance, false, cell == root_});
}

bool FlowField::Reach(Cell cell, Vec2 centre, int& budget) {
  if (Knows(cell)) return true;
  if (budget > 0) HeadFor(centre, budget);
  while (budget > 0) {
    budget -= 1 + mesh_->TakeCost();
    if (open_.empty()) {
      SeekRoot(budget);
      continue;
    }
    const Cell next = PopLeast(open_).cell;
    if (std::exchange(Touch(next).settled, true)) continue;
    Expand(next, At(next));
    if (next == cell) return true;
  }
  return false;
}

bool FlowField::Trace(Cell cell, Vec2 centre, Vec2 goal, std::vector<Path::Corner>& corners) const {
  std::array<const Entry*, kLookAhead> way{};
  std::array<Vec2, kLookAhead + 1> points = {centre};
  size_t count = 0;
  bool complete = false;
  while (count < kLookAhead && !complete) {
    const Entry& entry = *(way[count++] = &At(cell));
    complete = entry.exit.to == cell;
    points[count] = complete ? mesh_->Nearest(cell, goal) : entry.point;
    cell = entry.exit.to;
  }
  // Cells are convex, so any points of their portals make a way. These pull it taut.
  const auto pull = [&](size_t i) {
    points[i] = BestPoint(way[i - 1]->exit, points[i - 1], points[i + 1]);
  };
  for (size_t i = 1; i < count; ++i) pull(i);
  for (size_t i = count - 1; i > 0; --i) pull(i);

  corners = {{points[count], complete ? Length(points[count] - goal) : way[count - 1]->cost}};
  for (size_t i = count - 1; i > 0; --i)
    corners.push_back({points[i], corners.back().beyond + Length(points[i + 1] - points[i])});
  return complete;
}

}  // namespace statecraft
