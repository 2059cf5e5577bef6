#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "server/paths/path.h"
#include "shared/collision/mover.h"
#include "shared/collision/walls.h"

namespace statecraft {

/// What decides where a side-view walker can get to.
struct Jumper {
  Vec2 size;
  /// In m/s.
  float speed = 0;
  float jump = 0;
  float gravity = 0;
  float max_fall_speed = 0;
  float step_height = 0;
  float corner_ease = 0;

  bool operator==(const Jumper&) const = default;
};

/// The places where one sort of walker can stand, and its moves between them. Each move is found by
/// trying it with a real body when a search first asks, so whatever is planned can be done.
class PlatformGraph {
 public:
  using Node = uint32_t;

  struct Move {
    Node to = 0;
    /// In metres of walking.
    float cost = 0;
    /// None for a walk.
    std::optional<Leap> leap;
  };

  /// What any leap costs besides its time, so that walking is preferred.
  static constexpr float kLeapCost = 1.5F;

  /// The walls must outlive it.
  PlatformGraph(const Walls& walls, const Jumper& jumper);

  const Jumper& jumper() const { return jumper_; }
  size_t size() const { return places_.size(); }
  /// All that its moves depend on.
  const Box& explored() const { return explored_; }

  /// A node that a body can walk to from `feet`, if it stands on a wall there.
  std::optional<Node> NodeNear(Vec2 feet);
  /// Where it would stand to be at a place, or as near as its width lets it.
  std::optional<Vec2> FootingNear(Vec2 feet) const;
  Vec2 FeetOf(Node node) const { return places_[node].feet; }

  /// The walks from a node, or the leaps. Working them out is taken from `budget`.
  std::span<const Move> MovesFrom(Node node, bool leaps, int& budget);

 private:
  struct Place {
    Vec2 feet;
    /// Walks and leaps.
    std::array<std::optional<std::vector<Move>>, 2> moves;
  };

  enum class Outcome : uint8_t { kThere, kWall, kEdge };

  Mover StandAt(Vec2 feet, Vec2 reach);
  void Step(Mover& body);
  Outcome Walk(Mover& body, float to_x);
  Node NodeAt(const Mover& body);
  Node Snap(const Mover& body);
  std::vector<Move> FindWalks(Node node);
  std::vector<Move> FindLeaps(Node node);
  /// Adds the move if it lands somewhere. True if the body got as far across as it aimed.
  bool Try(Mover body, const Leap& leap, std::vector<Move>& moves);

  const Walls& walls_;
  Jumper jumper_;
  MoverDefinition definition_;
  std::deque<Place> places_;
  std::unordered_map<uint64_t, Node> nodes_;
  Box explored_{{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  /// The pieces of the walls around the body that is being tried.
  std::vector<Brush> pieces_;
  int steps_tried_ = 0;
};

}  // namespace statecraft
