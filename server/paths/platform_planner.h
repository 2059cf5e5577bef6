#pragma once

#include <list>

#include "server/paths/platform_search.h"

namespace statecraft {

/// Plans the paths of side-view walkers that jump. It keeps what it has found, for others like
/// them.
class PlatformPlanner {
 public:
  /// What is kept, for all sorts of walker together.
  static constexpr size_t kMostNodes = 1 << 17;
  static constexpr size_t kMostSorts = 64;
  static constexpr size_t kMostSearches = 64;

  /// The walls must outlive it.
  explicit PlatformPlanner(const Walls& walls) : walls_(walls) {}

  void BeginStep();
  void OnWallsChanged(const Box& area);

  /// Gives the path a corner to walk to, and perhaps a leap from there. It gets neither if it
  /// stands on something that is no wall. False, leaving it as it is, if the budget ran out.
  bool Plan(const Jumper& jumper, Vec2 feet, Path& path, int& budget);

 private:
  struct Sort {
    Sort(const Walls& walls, const Jumper& jumper) : graph(walls, jumper) {}

    PlatformGraph graph;
    std::list<PlatformSearch> searches;
  };

  const Walls& walls_;
  /// In both lists, the one that was used last comes first.
  std::list<Sort> sorts_;
};

}  // namespace statecraft
