#pragma once

#include <optional>

#include "server/paths/budget.h"
#include "server/paths/mesh_planner.h"
#include "server/paths/platform_planner.h"
#include "shared/character/character.h"

namespace statecraft {

/// Where a character is to go, and how.
struct Errand {
  /// For its feet.
  Vec2 goal;
  float speed = 0;
  /// Whether a player is waiting for it.
  bool played = false;
};

/// Finds and follows the paths of a room's characters, among its walls.
class Navigator {
 public:
  /// How many nodes a step searches for players, and as many again for monsters; and how many
  /// monsters get a new path. The rest wait their turn, so that many cannot stall the room.
  static constexpr int kNodeBudget = 1000;
  static constexpr int kPlanBudget = 400;

  /// The walls must outlive it.
  explicit Navigator(const Walls& walls) : mesh_(walls), platforms_(walls) {}

  /// `changes` are where the walls have changed since the last call.
  void BeginStep(std::span<const Box> changes);

  /// Drives a body that roams one step on, round walls and never past the goal. It succeeds there,
  /// or at the nearest place to a goal that cannot be reached.
  Status Steer(Character& self, Path& path, const Errand& errand);

  /// The same for a side-view walker, over platforms. It does nothing, and returns nothing, in a
  /// fall that it did not plan, or on a lift or a crate.
  std::optional<Status> Traverse(Character& self, Path& path, const Errand& errand, float jump);

  /// In this step.
  bool ran_out() const { return plans_.ran_out() || nodes_.ran_out() || player_nodes_.ran_out(); }
  int spent() const { return nodes_.spent() + player_nodes_.spent(); }
  size_t cells_held() const { return mesh_.cells_held(); }

 private:
  /// Starts the path's wait for a plan, if it needs one. True if it is waiting.
  bool Wants(const Character& self, Path& path, const Errand& errand, bool used_up) const;
  /// Calls `plan(budget)` if it is the path's turn.
  template <typename Plan>
  void Serve(Path& path, const Errand& errand, uint32_t now, Plan plan);
  bool PlanAround(const Character& self, Path& path, bool played, int& budget);

  MeshPlanner mesh_;
  PlatformPlanner platforms_;
  uint32_t walls_version_ = 0;
  bool used_ = false;
  Budget plans_{kPlanBudget};
  Budget nodes_{kNodeBudget};
  Budget player_nodes_{kNodeBudget};
};

}  // namespace statecraft
