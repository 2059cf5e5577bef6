#include "server/paths/platform_graph.h"

#include <algorithm>

namespace statecraft {

namespace {

// Nodes are this far apart along the ground, and also at walls and edges.
constexpr float kSpacing = 0.5F;
constexpr float kStride = kSpacing / 4;
// Leaps are aimed this far apart, up to so many times to each side.
constexpr float kAimSpacing = 1;
constexpr int kMostAims = 24;
constexpr uint32_t kLongestLeapSteps = 4 * kStepsPerSecond;
constexpr int kStepsPerNode = 8;
constexpr size_t kMostPieces = 256;

}  // namespace

PlatformGraph::PlatformGraph(const Walls& walls, const Jumper& jumper)
    : walls_(walls),
      jumper_(jumper),
      definition_{.gravity = jumper.gravity,
                  .max_fall_speed = jumper.max_fall_speed,
                  .step_height = jumper.step_height,
                  .corner_ease = jumper.corner_ease} {}

Mover PlatformGraph::StandAt(Vec2 feet, Vec2 reach) {
  Mover body{.feet = feet,
             .shape = ShapeOf(jumper_.size, false),
             .grounded = true,
             .gravity = jumper_.gravity,
             .max_fall_speed = jumper_.max_fall_speed};
  const Box area = body.Bounds().Grown(reach);
  explored_ = {{std::min(explored_.low.x, area.low.x), std::min(explored_.low.y, area.low.y)},
               {std::max(explored_.high.x, area.high.x), std::max(explored_.high.y, area.high.y)}};
  pieces_.clear();
  walls_.ForEachPiece(area, [&](const Brush& brush, Walls::Owner /*owner*/) {
    pieces_.push_back(brush);
    return pieces_.size() < kMostPieces;
  });
  SettleMover(body, definition_, {walls_.level(), pieces_});
  return body;
}

void PlatformGraph::Step(Mover& body) {
  ++steps_tried_;
  SweepMover(body, definition_, {walls_.level(), pieces_});
}

// Leaves the body at the last place where it stood.
PlatformGraph::Outcome PlatformGraph::Walk(Mover& body, float to_x) {
  float stride = kStride;
  for (int strides = 0; strides < 16 && std::abs(to_x - body.feet.x) > kSkin; ++strides) {
    Mover next = body;
    next.velocity.x = std::clamp(to_x - body.feet.x, -stride, stride) * kStepsPerSecond;
    Step(next);
    if (!next.grounded) {
      // It feels its way to the very edge, which some jumps need.
      stride /= 2;
      if (stride < kStride / 8) return Outcome::kEdge;
      continue;
    }
    body = next;
    if (body.bumped) return Outcome::kWall;
  }
  return Outcome::kThere;
}

PlatformGraph::Node PlatformGraph::NodeAt(const Mover& body) {
  const auto round = [](float value) { return static_cast<uint32_t>(std::lround(value)); };
  const uint64_t key = uint64_t{round(body.feet.x * 32)} << 32 | round(body.feet.y * 8);
  const auto [found, is_new] = nodes_.try_emplace(key, places_.size());
  if (is_new) places_.push_back({body.feet});
  return found->second;
}

// On to the nearer mark, or the other one, or as near as it gets, so that there are few nodes.
PlatformGraph::Node PlatformGraph::Snap(const Mover& body) {
  const float nearer = std::round(body.feet.x / kSpacing) * kSpacing;
  Mover walker = body;
  if (Walk(walker, nearer) == Outcome::kThere) return NodeAt(walker);
  walker = body;
  Walk(walker, nearer + std::copysign(kSpacing, body.feet.x - nearer));
  return NodeAt(walker);
}

std::optional<PlatformGraph::Node> PlatformGraph::NodeNear(Vec2 feet) {
  const Mover body = StandAt(feet, {2, 2});
  return body.grounded ? std::optional(Snap(body)) : std::nullopt;
}

std::optional<Vec2> PlatformGraph::FootingNear(Vec2 feet) const {
  const Box shape = ShapeOf(jumper_.size, false);
  // On a slope, a wider body stands higher.
  const float slack = shape.high.x * kSteepestSlope + kStride;
  for (const float share : {0.0F, 0.25F, -0.25F, 0.5F, -0.5F, 1.0F, -1.0F}) {
    for (const float lift : {0.0F, slack}) {
      const Vec2 from = feet + Vec2{share * shape.high.x, lift};
      if (walls_.Overlaps(shape.Moved(from), 0)) continue;
      const std::optional<Contact> ground = walls_.Sweep(shape.Moved(from), {0, -lift - slack}, 0);
      if (ground && IsGround(ground->normal))
        return from - Vec2{0, (lift + slack) * ground->fraction};
    }
  }
  return std::nullopt;
}

std::vector<PlatformGraph::Move> PlatformGraph::FindWalks(Node node) {
  const Mover start = StandAt(FeetOf(node), {2, 2});
  std::vector<Move> moves;
  for (const float side : {-1.0F, 1.0F}) {
    Mover body = start;
    Walk(body, side * (std::floor(side * start.feet.x / kSpacing + 0.05F) + 1) * kSpacing);
    if (const Node to = NodeAt(body); to != node)
      moves.push_back({to, Length(body.feet - start.feet)});
  }
  return moves;
}

bool PlatformGraph::Try(Mover body, const Leap& leap, std::vector<Move>& moves) {
  if (leap.type == Leap::Type::kJump) Launch(body, definition_, jumper_.jump);
  if (leap.type == Leap::Type::kDropThrough && !DropThrough(body, {walls_.level(), pieces_}))
    return false;
  bool left_ground = false;
  uint32_t steps = 0;
  for (; !(left_ground && body.grounded); ++steps) {
    const bool stays = !left_ground && steps > 0 && body.velocity.x == 0;
    if (stays || steps == kLongestLeapSteps || body.feet.y < -1) break;
    body.velocity.x = leap.VelocityAt(steps, body.feet.x, jumper_.speed);
    Step(body);
    left_ground = left_ground || !body.grounded;
  }
  const bool got_across = std::abs(body.feet.x - leap.last_x) < kStride;
  if (!left_ground || !body.grounded) return got_across;
  const Move move{Snap(body), kLeapCost + static_cast<float>(steps) * kStepSeconds * jumper_.speed,
                  leap};
  if (!std::ranges::contains(moves, move.to, &Move::to)) moves.push_back(move);
  return got_across;
}

std::vector<PlatformGraph::Move> PlatformGraph::FindLeaps(Node node) {
  const float gravity = std::max(jumper_.gravity, 1.0F);
  const float rise_seconds = jumper_.jump / gravity;
  const float across =
      std::min(jumper_.speed * (2 * rise_seconds + 2), kMostAims * kAimSpacing) + 2;
  const Mover start = StandAt(FeetOf(node), {across, 64});
  const float x = start.feet.x;
  const uint32_t climb_steps = ToSteps(rise_seconds * 0.6);
  std::vector<Move> moves;
  const auto try_aims = [&](Leap leap, float side) {
    for (int aim = 1; aim <= kMostAims; ++aim) {
      leap.last_x = leap.first_x + side * kAimSpacing * static_cast<float>(aim);
      if (!Try(start, leap, moves)) break;
    }
  };
  Try(start, {Leap::Type::kJump, 0, x, x}, moves);
  Try(start, {Leap::Type::kDropThrough, 0, x, x}, moves);
  for (const float side : {-1.0F, 1.0F}) {
    if (Mover body = start; Walk(body, x + side * kStride) == Outcome::kEdge) {
      const float off = x + side * 2 * kStride;
      Try(start, {Leap::Type::kWalkOff, 0, off, off}, moves);
      try_aims({Leap::Type::kWalkOff, 0, off}, side);
      // Back in under what it stood on. It slides down the face until it is past.
      const uint32_t delay = ToSteps(2 * kStride / jumper_.speed) + 4;
      try_aims({Leap::Type::kWalkOff, delay, off}, -side);
      // Out and up, past what is overhead.
      for (const float way : {-1.0F, 1.0F}) try_aims({Leap::Type::kJump, climb_steps, off}, way);
    }
    try_aims({Leap::Type::kJump, 0, x}, side);
    // Up first, so as not to get under what it is to land on.
    try_aims({Leap::Type::kJump, climb_steps, x}, side);
  }
  return moves;
}

std::span<const PlatformGraph::Move> PlatformGraph::MovesFrom(Node node, bool leaps, int& budget) {
  std::optional<std::vector<Move>>& moves = places_[node].moves[leaps ? 1 : 0];
  if (!moves) {
    steps_tried_ = 0;
    moves = leaps ? FindLeaps(node) : FindWalks(node);
    budget -= steps_tried_ / kStepsPerNode;
  }
  return *moves;
}

}  // namespace statecraft
