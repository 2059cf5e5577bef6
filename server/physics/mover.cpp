#include "server/physics/mover.h"

namespace statecraft {
namespace {

using Type = MoverDefinition::Type;

constexpr Box kNowhere{{1, 1}, {0, 0}};
constexpr int kMostSlides = 4;
// Ground is at most about 50° steep.
constexpr float kLeastGroundNormal = 0.64F;
constexpr float kSteepestSlope = 1.21F;

bool IsGround(Vec2 normal) { return normal.y >= kLeastGroundNormal; }

float Limit(float speed) {
  return std::isnan(speed) ? 0 : std::clamp(speed, -kTopSpeed, kTopSpeed);
}

void RememberClear(Mover& mover, const Level& level, const Box& reach) {
  const std::optional<Box> moves = level.ClearMoves(mover.Bounds(), reach);
  mover.clear = moves ? moves->Moved(mover.feet) : kNowhere;
}

void RememberClearAhead(Mover& mover, const Level& level) {
  constexpr float kAheadSeconds = 0.25F;
  RememberClear(mover, level,
                Box::Spanning({}, mover.velocity * kAheadSeconds).Grown({0.5F, 0.5F}));
}

void LeaveGround(Mover& mover) {
  mover.grounded = false;
  mover.slope = 0;
  mover.wall_side = 0;
  mover.clear = kNowhere;
}

// In a side view, stands the body on ground that is within `depth` below it, if there is any.
void Settle(Mover& mover, const Level& level, float depth) {
  constexpr float kLongestStretch = 12;
  LeaveGround(mover);
  const std::optional<Contact> ground = level.Sweep(mover.Bounds(), {0, -depth}, 0);
  if (!ground || !IsGround(ground->normal)) return;
  mover.grounded = true;
  mover.velocity.y = 0;
  mover.slope = -ground->normal.x / ground->normal.y;
  const float was_y = mover.feet.y;
  mover.feet.y = ground->box ? ground->box->high.y : mover.feet.y - depth * ground->fraction;
  if (mover.feet.y != was_y) mover.probed_x = NAN;
  if (!ground->box) return;
  mover.ground_left = ground->box->low.x;
  mover.ground_right = ground->box->high.x;
  const Box body = mover.Bounds();
  RememberClear(mover, level,
                {{std::max(-kLongestStretch, mover.ground_left - body.high.x + 2 * kSkin), 0},
                 {std::min(kLongestStretch, mover.ground_right - body.low.x - 2 * kSkin), 0}});
}

// Goes as far along `travel` as is free, and leaves the rest in it.
std::optional<Contact> Advance(Mover& mover, const Level& level, Vec2& travel, float z) {
  const std::optional<Contact> contact = level.Sweep(mover.Bounds(), travel, z);
  const float share = contact ? std::max(contact->fraction, 0.0F) : 1;
  mover.feet = mover.feet + travel * share;
  travel = travel * (1 - share);
  return contact;
}

// Follows the ground, keeping its speed across on a slope.
void Walk(Mover& mover, const Level& level) {
  const float across = mover.velocity.x * kStepSeconds;
  const float start_y = mover.feet.y;
  Vec2 travel{across, across * mover.slope};
  for (int slide = 0; slide < kMostSlides; ++slide) {
    const std::optional<Contact> contact = Advance(mover, level, travel, 0);
    if (!contact) break;
    if (!IsGround(contact->normal)) {
      mover.velocity.x = 0;
      mover.bumped = true;
      break;
    }
    travel.y = -travel.x * contact->normal.x / contact->normal.y;
  }
  const float rise = std::max(mover.feet.y - start_y, 0.0F);
  Settle(mover, level, rise + std::abs(across) * kSteepestSlope + 4 * kSkin);
  if (mover.bumped && mover.grounded && mover.feet.y == start_y)
    mover.wall_side = across > 0 ? 1 : -1;
}

// Moves freely, sliding along what it meets. Returns true if it `lands` on ground.
bool Slide(Mover& mover, const Level& level, float z, bool lands) {
  Vec2 travel = mover.velocity * kStepSeconds;
  if (travel == Vec2{}) return false;
  const auto is_clear = [&] {
    return mover.clear.Contains(mover.feet) && mover.clear.Contains(mover.feet + travel);
  };
  if (!is_clear()) RememberClearAhead(mover, level);
  if (is_clear()) {
    mover.feet = mover.feet + travel;
    return false;
  }
  bool landed = false;
  for (int slide = 0; slide < kMostSlides; ++slide) {
    const std::optional<Contact> contact = Advance(mover, level, travel, z);
    if (!contact) break;
    mover.bumped = true;
    const Vec2 normal = contact->normal;
    if (lands && IsGround(normal)) {
      // A body that is still rising skims the slope, so a jump uphill is not cut short.
      landed = mover.velocity.y <= 0;
      travel.y = -travel.x * normal.x / normal.y;
    } else if (lands && normal.y > 0 && travel.x * normal.x < 0) {
      // Pushing against a steep slope must not climb it.
      travel.x = mover.velocity.x = 0;
    } else {
      travel = travel - normal * Dot(travel, normal);
      mover.velocity = mover.velocity - normal * std::min(Dot(mover.velocity, normal), 0.0F);
    }
  }
  return landed;
}

void Fall(float& speed, const MoverDefinition& definition) {
  speed = std::max(speed - definition.gravity * kStepSeconds, -definition.max_fall_speed);
}

void StepSideView(Mover& mover, const MoverDefinition& definition, const Level& level) {
  if (mover.grounded && mover.velocity.y > 0) LeaveGround(mover);
  if (mover.grounded) {
    mover.velocity.y = 0;
    Walk(mover, level);
  } else {
    mover.probed_x = NAN;
    Fall(mover.velocity.y, definition);
    if (Slide(mover, level, 0, true)) Settle(mover, level, 4 * kSkin);
  }
  mover.falling = !mover.grounded && mover.velocity.y > -definition.max_fall_speed;
}

void StepFromAbove(Mover& mover, const MoverDefinition& definition, const Level& level) {
  Slide(mover, level, mover.z, false);
  if (mover.grounded && mover.z == 0) return;
  const float floor =
      mover.clear.Contains(mover.feet) ? 0 : level.FloorUnder(mover.Bounds(), mover.z);
  if (!mover.grounded) {
    Fall(mover.vz, definition);
    mover.z += mover.vz * kStepSeconds;
  }
  mover.grounded = mover.z <= floor;
  if (mover.grounded) {
    mover.z = floor;
    mover.vz = 0;
  }
  mover.falling = !mover.grounded && mover.vz > -definition.max_fall_speed;
}

// If the body is wedged so that its skin cannot be restored, the step is taken back.
void KeepSkin(Mover& mover, const Level& level, float z, Vec2 start) {
  for (int tries = 0; tries < kMostSlides; ++tries) {
    const Vec2 move = level.RestoreSkin(mover.Bounds(), z);
    if (move == Vec2{}) return;
    mover.feet = mover.feet + move;
    mover.clear = kNowhere;
  }
  mover.feet = start;
}

}  // namespace

Box ShapeOf(Vec2 size, bool top_down) {
  return Box::Around({0, top_down ? 0 : size.y / 2}, size * 0.5F);
}

void PlaceMover(Mover& mover, const MoverDefinition& definition, const Level& level, Vec2 feet) {
  mover = {.feet = level.limits().Clamp(feet), .shape = mover.shape};
  if (definition.type == Type::kGhost || definition.type == Type::kFixed) return;
  if (level.Overlaps(mover.Bounds(), AltitudeOf(definition, mover.z))) {
    mover.feet = mover.feet + level.WayOut(mover.Bounds()).value_or(Vec2{});
  }
  if (definition.type != Type::kWalking) return;
  if (definition.top_down) {
    mover.grounded = true;
  } else {
    Settle(mover, level, 4 * kSkin);
    mover.falling = !mover.grounded;
  }
}

void Launch(Mover& mover, const MoverDefinition& definition, float speed) {
  const bool walks = definition.type == Type::kWalking;
  if (definition.top_down && !walks) return;
  (definition.top_down ? mover.vz : mover.velocity.y) = Limit(speed);
  if (!walks || speed <= 0) return;
  LeaveGround(mover);
  mover.falling = true;
}

void SweepMover(Mover& mover, const MoverDefinition& definition, const Level& level) {
  mover.velocity = {Limit(mover.velocity.x), Limit(mover.velocity.y)};
  const Vec2 start = mover.feet;
  switch (definition.type) {
    case Type::kWalking:
      (definition.top_down ? StepFromAbove : StepSideView)(mover, definition, level);
      break;
    case Type::kFlying:
      Slide(mover, level, AltitudeOf(definition, mover.z), false);
      break;
    case Type::kGhost: {
      const Vec2 wanted = mover.feet + mover.velocity * kStepSeconds;
      mover.feet = level.limits().Clamp(wanted);
      mover.bumped = mover.feet != wanted;
      if (mover.bumped) mover.velocity = {};
      return;
    }
    case Type::kFixed:
      mover.velocity = {};
      return;
  }
  if (level.has_slants()) KeepSkin(mover, level, AltitudeOf(definition, mover.z), start);
}

bool WallAhead(const Mover& mover, const MoverDefinition& definition, const Level& level,
               Vec2 direction, float ahead) {
  const Vec2 travel = direction * ahead;
  if (mover.clear.Contains(mover.feet + travel)) return false;
  const std::optional<Contact> contact =
      level.Sweep(mover.Bounds(), travel, AltitudeOf(definition, mover.z));
  const bool climbs = !definition.top_down && definition.type == Type::kWalking;
  return contact && !(climbs && IsGround(contact->normal));
}

bool LedgeAhead(const Mover& mover, const Level& level, float side, float ahead) {
  // On the way down a slope, the body stands on its rear corner, well above the ground ahead.
  const float width = mover.shape.Size().x;
  const float x = mover.feet.x + side * (width / 2 + ahead);
  const float depth = std::max(kProbeDown, (width + ahead) * kSteepestSlope * 1.05F);
  const auto ground_within = [&](float at, float drop) {
    return level.Overlaps({{at - 2 * kSkin, mover.feet.y - drop}, {at + 2 * kSkin, mover.feet.y}},
                          0);
  };
  if (!mover.grounded || ground_within(x, kProbeDown)) return false;
  return mover.slope * side >= 0 || !ground_within(x, depth);
}

bool BlockedAhead(Mover& mover, const MoverDefinition& definition, const Level& level, float side) {
  const float x = mover.feet.x + side * (mover.shape.high.x + kProbeAhead);
  if (x > mover.ground_left && x < mover.ground_right &&
      mover.clear.Contains({mover.feet.x + side * kProbeAhead, mover.feet.y})) {
    return false;
  }
  if (x != mover.probed_x) {
    mover.probed_x = x;
    mover.probed_blocked =
        LedgeAhead(mover, level, side) || WallAhead(mover, definition, level, {side, 0});
  }
  return mover.probed_blocked;
}

}  // namespace statecraft
