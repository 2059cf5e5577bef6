#include "shared/character/nearby.h"

#include <numbers>

#include "shared/collision/probes.h"

namespace statecraft {

namespace {

using Type = MoverDefinition::Type;

// Deeper than this inside a platform, with nowhere to go, a body is crushed.
constexpr float kCrushDepth = 0.2F;

}  // namespace

Box ReachOf(const Mover& body, float margin) {
  const Vec2 travel = LimitSpeed(body.velocity) * kStepSeconds;
  return body.Bounds().Grown({std::abs(travel.x) + margin, std::abs(travel.y) + margin});
}

Brush BrushOf(const Mover& body, MoverDefinition::Type type, bool one_way) {
  const Box box = body.Bounds();
  const Vec2 half = body.shape.Size() * 0.5F;
  std::array<Vec2, Solid::kMostCorners> corners = {
      box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  const bool round = type == Type::kBall;
  if (round) {
    const float r = std::min(half.x, half.y);
    const float s = r * (std::numbers::sqrt2_v<float> - 1);
    corners = {{{-s, -r}, {s, -r}, {r, -s}, {r, s}, {s, r}, {-s, r}, {-r, s}, {-r, -s}}};
    for (Vec2& corner : corners) corner = body.Centre() + corner;
  } else if (type == Type::kCrate) {
    const Vec2 turn = FromAngle(body.angle());
    for (Vec2& corner : corners) corner = body.Centre() + Rotate(corner - body.Centre(), turn);
  }
  return {std::span(corners).first(round ? 8 : 4),
          one_way ? Solid::Type::kOneWay : Solid::Type::kWall};
}

void Nearby::Clear() {
  brushes_.clear();
  things_.clear();
  unyielding_ = props_ = 0;
}

void Nearby::Add(Sort sort, const Brush& brush, const Thing& thing) {
  brushes_.push_back(brush);
  things_.push_back(thing);
  if (sort == Sort::kUnyielding) unyielding_ = things_.size();
  if (sort != Sort::kCharacter) props_ = things_.size();
}

const Nearby::Thing* Nearby::OwnerOf(const Brush* brush) const {
  const auto found = std::ranges::find(brushes_, brush, [](const Brush& it) { return &it; });
  return found == brushes_.end() ? nullptr : &things_[found - brushes_.begin()];
}

// Other characters do not stop it, so that a crowd gives way as a whole.
void Nearby::Part(Character& self, Vec2 move) {
  Mover& body = self.body;
  const Terrain terrain(self.level(), std::span(brushes_).first(props_));
  // What it is inside does not stop it, so it could walk in as fast as it is put out.
  body.velocity = body.velocity - Unit(move) * std::min(Dot(body.velocity, Unit(move)), 0.0F);
  if (!self.definition->mover.collides()) {
    body.feet = self.level().limits().Clamp(body.feet + move);
  } else if (self.roams() || !LedgeAhead(body, terrain, std::copysign(1.0F, move.x))) {
    Shove(body, self.definition->mover, terrain, move);
  }
}

// The first `among` of what is near stop it, but for the one that moves it.
void Nearby::ShoveBy(size_t by, size_t among, const Character& self, Mover& body, Vec2 travel) {
  std::swap(brushes_[by], brushes_[among - 1]);
  Shove(body, self.definition->mover, {self.level(), std::span(brushes_).first(among - 1)}, travel);
  std::swap(brushes_[by], brushes_[among - 1]);
}

// Takes the body out of a platform or a door, by any way that there is. False if it is crushed.
bool Nearby::Escape(Character& self, size_t from) {
  Mover& body = self.body;
  const Brush brush = brushes_[from];
  const bool moves = !things_[from].fixed;
  ShoveBy(from, unyielding_, self, body, brush.WayOut(body.Bounds()));
  const float depth = Length(brush.WayOut(body.Bounds()));
  if (depth == 0 || (moves && depth < kCrushDepth)) return true;

  const Vec2 up = brush.bounds.high - body.Bounds().low;
  const Vec2 down = brush.bounds.low - body.Bounds().high;
  std::array<Vec2, 4> ways = {{{0, up.y}, {up.x, 0}, {down.x, 0}, {0, down.y}}};
  std::ranges::stable_sort(ways, {}, LengthSquared);
  for (const Vec2 way : ways) {
    // It slips off the corner of what moves, but does not pass through it.
    if (moves && Length(way) > 2 * kCrushDepth) break;
    Mover trial = body;
    ShoveBy(from, unyielding_, self, trial, way);
    if (brush.WayOut(trial.Bounds()) != Vec2{}) continue;
    body = trial;
    return true;
  }
  return depth < kCrushDepth;
}

// Carries the body with what it stands on, and takes it out of whatever has moved into it.
bool Nearby::PushOut(Character& self, uint32_t carrier) {
  Mover& body = self.body;
  const size_t all = things_.size();
  for (size_t i = 0; i < props_; ++i) {
    const Thing& other = things_[i];
    if (other.id == carrier && body.grounded) ShoveBy(i, all, self, body, other.travel);
  }
  bool fits = true;
  for (size_t i = 0; i < props_; ++i) {
    const Thing& other = things_[i];
    const Brush& brush = brushes_[i];
    if (brush.type == Solid::Type::kOneWay) {
      // A rising platform picks up a walker whose feet it has passed.
      const float sunk = brush.bounds.high.y - body.feet.y;
      const bool passed = sunk > 0 && sunk <= other.travel.y + kSkin &&
                          body.velocity.y < other.travel.y * kStepsPerSecond;
      if (passed && self.definition->mover.type == Type::kWalking &&
          brush.Overlaps(body.Bounds().Grown({0, 2 * kSkin})))
        ShoveBy(i, all, self, body, {0, sunk});
    } else if (const Vec2 out = brush.WayOut(body.Bounds()); out != Vec2{}) {
      if (i >= unyielding_) ShoveBy(i, all, self, body, out);
      fits = (i >= unyielding_ || Escape(self, i)) && fits;
    }
  }
  return fits;
}

Nearby::Outcome Nearby::Move(Character& self, uint32_t carrier, Vec2 parting) {
  const MoverDefinition& definition = self.definition->mover;
  self.body.Forget();
  Outcome outcome{.crushed = definition.collides() && !PushOut(self, carrier)};
  if (self.body.frozen) {
    const auto ridden = std::ranges::find(things_, carrier, &Thing::id);
    if (ridden != things_.end()) outcome.ground = &*ridden;
  } else {
    if (parting != Vec2{}) Part(self, parting);
    outcome.wanted = LimitSpeed(self.body.velocity);
    const Touches touches = SweepMover(self.body, definition, {self.level(), brushes_});
    outcome.ground = OwnerOf(touches.ground);
    outcome.wall = OwnerOf(touches.wall);
  }
  self.body.Forget();
  return outcome;
}

}  // namespace statecraft
