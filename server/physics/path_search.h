#pragma once

#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "server/physics/nav_grid.h"

namespace statecraft {

/// An A* search that can be spread over several steps. It reuses its memory for the next search.
class PathSearch {
 public:
  /// The most nodes that one search expands. It then leads as near to the goal as it has got.
  static constexpr int kMostNodes = 250'000;

  /// Both points are of the body's centre. A goal that cannot be reached stands for the nearest
  /// place that can.
  void Start(const NavGrid& grid, Vec2 from, Vec2 to);

  /// Works until `budget`, counted in nodes, runs out. True once the search is over.
  bool Run(int& budget);

  /// The corners of the path, from its end back to its start.
  void TakePath(std::vector<Vec2>& corners) const;

 private:
  using NodeId = NavGrid::NodeId;

  struct Visit {
    float cost = 0;
    NodeId parent = 0;
    bool closed = false;
  };

  struct Open {
    float estimate = 0;
    NodeId node = 0;

    // Reversed, for a heap with the least on top.
    bool operator<(const Open& other) const {
      return estimate != other.estimate ? estimate > other.estimate : node > other.node;
    }
  };

  bool FindGoal(int& budget);
  bool Expand(int& budget);
  float Remaining(NodeId node) const;

  const NavGrid* grid_ = nullptr;
  Vec2 from_;
  Vec2 to_;
  std::optional<NodeId> start_;
  NodeId goal_ = 0;
  /// The next square of nodes around `to_` to look for the goal in.
  int ring_ = 0;
  NodeId nearest_ = 0;
  int expanded_ = 0;
  std::vector<Open> open_;
  std::pmr::unsynchronized_pool_resource pool_;
  std::pmr::unordered_map<NodeId, Visit> visits_{&pool_};
};

}  // namespace statecraft
