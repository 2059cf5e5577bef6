#pragma once

#include <array>
#include <memory>

#include "server/physics/path_search.h"
#include "server/world/population.h"
#include "shared/base/ring.h"

namespace statecraft {

/// Finds and follows the paths of a room's entities.
class Navigator {
 public:
  /// How many nodes a step expands for players, and as many again for monsters. Searches beyond
  /// that wait their turn, so that many of them cannot stall the room.
  static constexpr int kBudget = 1000;

  explicit Navigator(const Map& map) : map_(map) {}

  /// Drives `entity` one step toward having its feet at `goal`, round walls and never past it. It
  /// succeeds at the goal, or at the nearest place to a goal that cannot be reached.
  Status Steer(Entity& entity, Vec2 goal, float speed);

  /// Works on the searches that are waiting.
  void Search(Population& population);

  /// How many nodes the last call to Search spent.
  int spent() const { return spent_; }

 private:
  struct Lane {
    Ring<EntityRef> waiting;
    /// For the first of `waiting`, if `started`. Made on first use.
    std::unique_ptr<PathSearch> search;
    bool started = false;
    Vec2 goal;
  };

  /// Null for a body that walls do not stop.
  const NavGrid* GridOf(const Entity& entity) const {
    return map_.nav_grids[entity.kind->index].get();
  }
  void Plan(Entity& entity, Vec2 goal);
  void Search(Population& population, Lane& lane);

  const Map& map_;
  std::array<Lane, 2> lanes_;
  int spent_ = 0;
};

}  // namespace statecraft
