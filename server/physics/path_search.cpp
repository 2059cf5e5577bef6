#include "server/physics/path_search.h"

#include <numbers>
#include <utility>

namespace statecraft {
namespace {

constexpr float kDiagonal = std::numbers::sqrt2_v<float>;

}  // namespace

void PathSearch::Start(const NavGrid& grid, Vec2 from, Vec2 to) {
  grid_ = &grid;
  from_ = from;
  to_ = Box{{}, grid.CentreOf(grid.NodeAt(grid.columns() - 1, grid.rows() - 1))}.Clamp(to);
  start_ = grid.Entry(from);
  ring_ = 0;
  expanded_ = 0;
  open_.clear();
  // Clearing would keep the buckets of the largest search, and wipe them all every time.
  visits_ = decltype(visits_)(&pool_);
  if (start_) nearest_ = goal_ = *start_;
}

bool PathSearch::Run(int& budget) { return !start_ || (FindGoal(budget) && Expand(budget)); }

bool PathSearch::FindGoal(int& budget) {
  if (!visits_.empty()) return true;
  const auto distance = [&](NodeId node) { return Length(grid_->CentreOf(node) - to_); };
  const auto consider = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= grid_->columns() || y >= grid_->rows()) return;
    const NodeId node = grid_->NodeAt(x, y);
    if (grid_->RegionOf(node) == grid_->RegionOf(*start_) && distance(node) < distance(goal_)) {
      goal_ = node;
    }
  };
  const auto [column, row] = grid_->CellOf(to_);
  for (; (static_cast<float>(ring_) - 0.5F) * NavGrid::kSpacing < distance(goal_); ++ring_) {
    if (budget <= 0) return false;
    // Looking at a node costs about a sixteenth of expanding one.
    budget -= 1 + ring_ / 2;
    for (int i = -ring_; i <= ring_; ++i) {
      consider(column + i, row - ring_);
      consider(column + i, row + ring_);
      consider(column - ring_, row + i);
      consider(column + ring_, row + i);
    }
  }
  visits_[*start_] = {.parent = *start_};
  open_.push_back({Remaining(*start_), *start_});
  return true;
}

float PathSearch::Remaining(NodeId node) const {
  const Vec2 gap = grid_->CentreOf(node) - grid_->CentreOf(goal_);
  const float longer = std::max(std::abs(gap.x), std::abs(gap.y));
  const float shorter = std::min(std::abs(gap.x), std::abs(gap.y));
  // Slightly high, so that of equal paths the one furthest along is tried first.
  return (longer + (kDiagonal - 1) * shorter) * 1.01F;
}

bool PathSearch::Expand(int& budget) {
  while (!open_.empty() && nearest_ != goal_ && expanded_ < kMostNodes) {
    if (budget <= 0) return false;
    --budget;
    std::ranges::pop_heap(open_, std::less());
    const NodeId node = open_.back().node;
    open_.pop_back();
    Visit& visit = visits_[node];
    if (std::exchange(visit.closed, true)) continue;
    ++expanded_;
    if (Remaining(node) < Remaining(nearest_)) nearest_ = node;
    for (size_t way = 0; way < NavGrid::kWays.size(); ++way) {
      if ((grid_->WaysFrom(node) >> way & 1) == 0) continue;
      const NodeId next = grid_->Neighbour(node, way);
      const float cost = visit.cost + NavGrid::kSpacing * (way % 2 == 0 ? 1 : kDiagonal);
      const auto [known, added] = visits_.try_emplace(next);
      if (!added && (known->second.closed || known->second.cost <= cost)) continue;
      known->second = {cost, node};
      open_.push_back({cost + Remaining(next), next});
      std::ranges::push_heap(open_, std::less());
    }
  }
  return true;
}

void PathSearch::TakePath(std::vector<Vec2>& corners) const {
  corners = {grid_->Nearest(start_ ? grid_->CentreOf(nearest_) : from_, to_)};
  if (!start_) return;
  NodeId last_move = 0;
  for (NodeId node = nearest_; node != *start_;) {
    const NodeId parent = visits_.at(node).parent;
    if (std::exchange(last_move, node - parent) != node - parent) {
      corners.push_back(grid_->CentreOf(node));
    }
    node = parent;
  }
  corners.push_back(grid_->CentreOf(*start_));
}

}  // namespace statecraft
