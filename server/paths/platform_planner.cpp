#include "server/paths/platform_planner.h"

#include <algorithm>

namespace statecraft {

namespace {

// Moves the item that `matches` to the front, making it from `parts` if there is none.
template <typename Item, typename Matches, typename... Parts>
Item& BringForward(std::list<Item>& items, Matches matches, Parts&... parts) {
  const auto found = std::ranges::find_if(items, matches);
  if (found == items.end()) return items.emplace_front(parts...);
  items.splice(items.begin(), items, found);
  return items.front();
}

}  // namespace

void PlatformPlanner::BeginStep() {
  size_t nodes = 0;
  // The first of each list stays, so that a search across a whole map can finish.
  const auto too_many = [&](size_t before, size_t most, size_t size) {
    if (before == 0) return false;
    nodes += size;
    return before >= most || nodes > kMostNodes;
  };
  size_t sorts = 0;
  std::erase_if(sorts_, [&](Sort& sort) {
    if (too_many(sorts++, kMostSorts, sort.graph.size())) return true;
    size_t searches = 0;
    std::erase_if(sort.searches, [&](const PlatformSearch& search) {
      return too_many(searches++, kMostSearches, search.size());
    });
    return false;
  });
}

void PlatformPlanner::OnWallsChanged(const Box& area) {
  std::erase_if(sorts_, [&](const Sort& sort) { return sort.graph.explored().Overlaps(area); });
}

bool PlatformPlanner::Plan(const Jumper& jumper, Vec2 feet, Path& path, int& budget) {
  Sort& sort = BringForward(
      sorts_, [&](const Sort& it) { return it.graph.jumper() == jumper; }, walls_, jumper);
  const std::optional<PlatformGraph::Node> start = sort.graph.NodeNear(feet);
  const std::optional<Vec2> footing = sort.graph.FootingNear(path.goal);
  const std::optional<PlatformGraph::Node> end =
      footing ? sort.graph.NodeNear(*footing) : std::nullopt;
  // Goals that are close share a search.
  const Vec2 goal =
      end ? sort.graph.FeetOf(*end) : Vec2{std::round(path.goal.x), std::round(path.goal.y)};
  PlatformSearch& search = BringForward(
      sort.searches, [&](const PlatformSearch& it) { return it.goal() == goal; }, sort.graph, goal);
  if (start && !search.Reach(*start, budget)) return false;

  path.corners.clear();
  path.leap.reset();
  path.complete = true;
  path.on_walls = start.has_value();
  if (!start) return true;
  // The walks up to the next leap are one.
  constexpr int kMostWalks = 32;
  PlatformGraph::Node node = *start;
  const PlatformSearch::Hop* hop = &search.HopAt(node);
  for (int walks = 0; walks < kMostWalks && hop->move != nullptr && !hop->move->leap; ++walks)
    hop = &search.HopAt(node = hop->move->to);
  path.complete = hop->move == nullptr;
  if (!path.complete) path.leap = hop->move->leap;
  const bool there = path.complete && hop->reaches && footing;
  path.corners = {{there ? *footing : sort.graph.FeetOf(node), hop->remaining}};
  return true;
}

}  // namespace statecraft
