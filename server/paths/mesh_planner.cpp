#include "server/paths/mesh_planner.h"

#include <algorithm>
#include <ranges>

namespace statecraft {

namespace {

// A search serves for a goal that is off by this share of the distance still to go.
constexpr float kRoughShare = 0.2F;
constexpr int kFieldCost = 10;

}  // namespace

size_t MeshPlanner::cells_held() const {
  size_t cells = 0;
  for (const NavMesh& mesh : meshes_ | std::views::values) cells += mesh.cells_held();
  return cells;
}

void MeshPlanner::BeginStep() {
  looked_around_ = false;
  if (cells_held() > kMostCells) {
    for (NavMesh& mesh : meshes_ | std::views::values) mesh.DropChunks();
  }
  size_t kept = 0;
  size_t cells = 0;
  // The largest is not counted, so that a search across a whole map can finish.
  size_t largest = 0;
  std::erase_if(fields_, [&](const FlowField& field) {
    cells += field.size();
    largest = std::max(largest, field.size());
    return ++kept > kMostFields || cells - largest > kMostCells;
  });
}

void MeshPlanner::OnWallsChanged(const Box& area) {
  for (NavMesh& mesh : meshes_ | std::views::values) {
    const std::vector<uint32_t> chunks = mesh.Forget(area);
    std::erase_if(fields_, [&](const FlowField& field) {
      return &field.mesh() == &mesh &&
             std::ranges::any_of(chunks, [&](uint32_t chunk) { return field.Covers(chunk); });
    });
  }
}

// Best is one that knows the way already, and then the one whose goal is nearest.
MeshPlanner::Choice MeshPlanner::Choose(NavMesh& mesh, Cell start, Vec2 centre, Vec2 goal,
                                        bool roughly) {
  const std::optional<Cell> end = mesh.Locate(goal, 2);
  const float tolerance = roughly ? kRoughShare * Length(goal - centre) : 0;
  Choice best{fields_.end()};
  std::pair least(true, INFINITY);
  for (auto it = fields_.begin(); it != fields_.end(); ++it) {
    if (&it->mesh() != &mesh) continue;
    const bool same_cell = end && it->root() == end;
    const float off = same_cell ? 0 : Length(it->goal() - goal);
    if (off > tolerance || std::pair(false, off) >= least) continue;
    const bool joins = it->Joins(start);
    // The nearest place to one goal that cannot be reached is not the nearest to another.
    if (!joins && it->exhausted() && (off > 0 || Length(it->goal() - goal) > tolerance)) continue;
    if (const std::pair rank(!it->Knows(start), off); rank < least) {
      least = rank;
      best = {it, off == 0};
    }
  }
  return best;
}

std::optional<Vec2> MeshPlanner::NearestIfShutIn(NavMesh& mesh, Cell start, Vec2 goal) {
  constexpr size_t kFew = 128;
  std::vector<Cell> cells = {start};
  std::vector<NavMesh::Portal> portals;
  for (size_t done = 0; done < cells.size(); ++done) {
    if (cells.size() > kFew) return std::nullopt;
    mesh.ListPortals(cells[done], portals);
    for (const NavMesh::Portal& portal : portals) {
      if (!std::ranges::contains(cells, portal.to)) cells.push_back(portal.to);
    }
  }
  const auto distance = [&](Cell cell) { return LengthSquared(mesh.Nearest(cell, goal) - goal); };
  return mesh.Nearest(std::ranges::min(cells, {}, distance), goal);
}

bool MeshPlanner::Plan(const Request& request, Path& path, int& budget) {
  const Vec2 centre = request.centre;
  NavMesh& mesh =
      meshes_
          .try_emplace({request.size.x, request.size.y, request.z}, walls_, request.size, request.z)
          .first->second;
  const std::optional<Cell> start = mesh.Locate(centre, 0.25F);
  if (!start) {
    // It is buried, and may as well walk out toward the goal.
    path.corners = {{path.goal}};
    path.complete = true;
    return true;
  }
  // From a shut room, the search would cover all the rest of the map before it got there.
  if (request.overdue && !path.looked_around && !std::exchange(looked_around_, true)) {
    path.looked_around = true;
    path.stand_in = NearestIfShutIn(mesh, *start, path.goal);
  }
  const Vec2 goal = path.stand_in.value_or(path.goal);

  Choice choice = Choose(mesh, *start, centre, goal, request.roughly);
  if (choice.field == fields_.end()) {
    if (budget <= 0) return false;
    budget -= kFieldCost;
    choice = {fields_.emplace(fields_.begin(), mesh, goal), true};
  }
  FlowField& field = *choice.field;
  fields_.splice(fields_.begin(), fields_, choice.field);
  if (!field.Reach(*start, centre, budget) || (!choice.exact && !field.Joins(*start))) return false;
  path.complete =
      field.Trace(*start, centre, choice.exact ? goal : field.goal(), path.corners) && choice.exact;
  return true;
}

}  // namespace statecraft
