#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "server/paths/platform_graph.h"

namespace statecraft {

/// The ways over platforms to one goal. Each search ends as soon as it meets a way that an earlier
/// one found, so a crowd shares them.
class PlatformSearch {
 public:
  using Node = PlatformGraph::Node;

  /// What to do at a node.
  struct Hop {
    /// Null where the way ends.
    const PlatformGraph::Move* move = nullptr;
    float remaining = 0;
    /// Whether it ends at the goal, and not only as near as can be reached.
    bool reaches = false;
  };

  /// The graph must outlive it. A goal that can be stood at is the feet of a node.
  PlatformSearch(PlatformGraph& graph, Vec2 goal) : graph_(graph), goal_(goal) {}

  Vec2 goal() const { return goal_; }
  size_t size() const { return hops_.size() + visits_.size(); }

  /// Searches until the way from a node is known. False if the budget ran out.
  bool Reach(Node node, int& budget);
  /// For such a node, and those on its way.
  const Hop& HopAt(Node node) const { return hops_.at(node); }

 private:
  struct Visit {
    float cost = 0;
    Node from = 0;
    /// Null at the start.
    const PlatformGraph::Move* by = nullptr;
  };

  /// Leaps are dear to work out, so they wait their own turn, which on open ground never comes.
  struct Candidate {
    float estimate = 0;
    Node node = 0;
    bool leaps = false;
    float cost = 0;

    auto operator<=>(const Candidate&) const = default;
  };

  float DistanceOf(Node node) const { return Length(graph_.FeetOf(node) - goal_); }
  void Open(Node node, const Visit& visit);
  void Advance(int& budget);
  void Finish(Node end, bool reaches);

  PlatformGraph& graph_;
  Vec2 goal_;
  std::unordered_map<Node, Hop> hops_;

  // Of the search in progress.
  std::unordered_map<Node, Visit> visits_;
  std::vector<Candidate> open_;
  Node nearest_ = 0;
};

}  // namespace statecraft
