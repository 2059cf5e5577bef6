#include "server/world/navigator.h"

namespace statecraft {
namespace {

using PathProgress = Path::Progress;

constexpr float kArrived = 0.005F;
// A monster that follows something moving plans this often. A player's click is planned at once.
constexpr uint32_t kReplanSteps = 15;
// What finding the first node of a search costs, in nodes.
constexpr int kStartCost = 10;

}  // namespace

void Navigator::Plan(Entity& entity, Vec2 goal) {
  const NavGrid* grid = GridOf(entity);
  Path& path = entity.path;
  path.goal = goal;
  path.asked_step = entity.step();
  if (grid == nullptr || grid->CanGoStraight(entity.body.Centre(), goal)) {
    path.corners = {goal};
    path.progress = PathProgress::kReady;
  } else if (std::exchange(path.progress, PathProgress::kSearching) != PathProgress::kSearching) {
    lanes_[entity.player == kNoPlayer ? 1 : 0].waiting.Push(entity.ref());
  }
}

Status Navigator::Steer(Entity& entity, Vec2 goal, float speed) {
  const uint32_t now = entity.step();
  const Vec2 centre = entity.body.Centre();
  goal = goal + entity.body.shape.Centre();
  Path& path = entity.path;
  const bool resumed =
      std::exchange(path.used_step, now) + 1 < now || entity.placed_step + 1 >= now;
  if (resumed) path.corners.clear();
  const bool due = now >= path.asked_step + kReplanSteps;
  const bool moved =
      goal != path.goal && (due || entity.player != kNoPlayer || path.corners.empty());
  const bool stuck = due && entity.body.bumped && path.progress == PathProgress::kReady;
  if (resumed || moved || stuck) Plan(entity, goal);

  std::vector<Vec2>& corners = path.corners;
  if (corners.size() > 1 && GridOf(entity)->CanGoStraight(centre, corners[corners.size() - 2])) {
    corners.pop_back();
  }
  while (!corners.empty() && Length(corners.back() - centre) <= kArrived) corners.pop_back();
  if (corners.empty()) {
    entity.Drive({});
    return path.progress == PathProgress::kSearching ? Status::kRunning : Status::kSuccess;
  }
  const Vec2 gap = corners.back() - centre;
  entity.Drive(Unit(gap) * std::min(speed, Length(gap) * kStepsPerSecond));
  entity.Turn(gap);
  return Status::kRunning;
}

void Navigator::Search(Population& population) {
  spent_ = 0;
  for (Lane& lane : lanes_) {
    if (!lane.waiting.empty()) Search(population, lane);
  }
}

void Navigator::Search(Population& population, Lane& lane) {
  if (!lane.search) lane.search = std::make_unique<PathSearch>();
  int budget = kBudget;
  while (!lane.waiting.empty() && budget > 0) {
    const EntityRef ref = lane.waiting.front();
    Entity* entity = population.Find(ref);
    if (entity != nullptr && entity->path.progress == PathProgress::kSearching) {
      Path& path = entity->path;
      if (!std::exchange(lane.started, true)) {
        lane.goal = path.goal;
        lane.search->Start(*GridOf(*entity), entity->body.Centre(), lane.goal);
        budget -= kStartCost;
      }
      if (!lane.search->Run(budget)) break;
      lane.search->TakePath(path.corners);
      // A goal that moved meanwhile needs another turn; this path serves until then.
      if (path.goal == lane.goal) {
        path.progress = PathProgress::kReady;
      } else {
        lane.waiting.Push(ref);
      }
    }
    lane.started = false;
    lane.waiting.Pop();
  }
  spent_ += kBudget - budget;
}

}  // namespace statecraft
