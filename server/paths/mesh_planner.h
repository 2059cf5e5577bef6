#pragma once

#include <array>
#include <list>
#include <map>

#include "server/paths/flow_field.h"

namespace statecraft {

/// Plans the paths of bodies that roam. It keeps recent searches, for others who go the same way.
class MeshPlanner {
 public:
  /// What is kept, for all sizes of body together.
  static constexpr size_t kMostCells = 1 << 17;
  static constexpr size_t kMostFields = 128;

  struct Request {
    Vec2 centre;
    Vec2 size;
    float z = 0;
    /// Whether a search for somewhere near the goal will do, while that is still far off.
    bool roughly = false;
    /// Whether it has been waiting for a while.
    bool overdue = false;
  };

  /// The walls must outlive it.
  explicit MeshPlanner(const Walls& walls) : walls_(walls) {}

  void BeginStep();
  void OnWallsChanged(const Box& area);

  /// Gives the path corners toward its goal. False, leaving them, if the budget ran out.
  bool Plan(const Request& request, Path& path, int& budget);

  size_t cells_held() const;

 private:
  using Cell = NavMesh::Cell;

  struct Choice {
    std::list<FlowField>::iterator field;
    bool exact = false;
  };

  Choice Choose(NavMesh& mesh, Cell start, Vec2 centre, Vec2 goal, bool roughly);
  /// The nearest point to the goal, if the cell is one of a few that are shut off from the rest.
  static std::optional<Vec2> NearestIfShutIn(NavMesh& mesh, Cell start, Vec2 goal);

  const Walls& walls_;
  /// By width, height and z.
  std::map<std::array<float, 3>, NavMesh> meshes_;
  /// The one that was used last comes first.
  std::list<FlowField> fields_;
  bool looked_around_ = false;
};

}  // namespace statecraft
