#include "shared/collision/mover.h"

#include <array>
#include <utility>

namespace statecraft {
namespace {

using Type = MoverDefinition::Type;

constexpr int kMostSlides = 4;
// The skin makes the thin end of a wedge a wall, but never a higher one than this.
constexpr float kTip = 5 * kSkin;

void LeaveGround(Mover& mover) {
  mover.grounded = false;
  mover.slope = 0;
  mover.Forget();
}

// One body's way through one step.
class Stride {
 public:
  Stride(Mover& mover, const MoverDefinition& definition, const Terrain& terrain)
      : mover_(mover), definition_(definition), terrain_(terrain) {}

  const Touches& touches() const { return touches_; }

  // In a side view, stands the body on ground that is within `depth` below it, if there is any.
  void Settle(float depth) {
    constexpr float kLongestStretch = 4;
    LeaveGround(mover_);
    const std::optional<Contact> ground = terrain_.Sweep(mover_.Bounds(), {0, -depth}, 0);
    if (!ground) return;
    if (!IsGround(ground->normal)) {
      mover_.grounded = Wedged();
      if (mover_.grounded) mover_.velocity.y = 0;
      return;
    }
    touches_.ground = ground->brush;
    mover_.grounded = true;
    mover_.velocity.y = 0;
    mover_.slope = -ground->normal.x / ground->normal.y;
    const Box& bounds = ground->brush->bounds;
    mover_.feet.y =
        ground->brush->is_box() ? bounds.high.y : mover_.feet.y - depth * ground->fraction;
    if (!ground->brush->is_box()) return;
    mover_.ground_left = bounds.low.x;
    mover_.ground_right = bounds.high.x;
    const Box body = mover_.Bounds();
    RememberClear({{std::max(-kLongestStretch, bounds.low.x - body.high.x + 2 * kSkin), 0},
                   {std::min(kLongestStretch, bounds.high.x - body.low.x - 2 * kSkin), 0}});
  }

  // Moves freely, sliding along what it meets. If it `lands`, true if it came down on anything.
  bool Slide(Vec2 travel, float z, bool lands) {
    constexpr float kAheadSteps = 15;
    if (travel == Vec2{}) return false;
    const auto is_clear = [&] {
      return mover_.clear.Contains(mover_.feet) && mover_.clear.Contains(mover_.feet + travel);
    };
    if (!is_clear()) RememberClear(Box::Spanning({}, travel * kAheadSteps).Grown({0.5F, 0.5F}));
    if (is_clear()) {
      mover_.feet = mover_.feet + travel;
      return false;
    }
    bool landed = false;
    for (int slide = 0; slide < kMostSlides; ++slide) {
      const std::optional<Contact> contact = Advance(travel, z);
      if (!contact) break;
      if (EaseRound(*contact, travel, z)) continue;
      mover_.bumped = true;
      const Vec2 normal = contact->normal;
      if (lands && IsGround(normal)) {
        // A body that is still rising skims the slope, so a jump uphill is not cut short.
        landed = mover_.velocity.y <= 0;
        travel.y = -travel.x * normal.x / normal.y;
        continue;
      }
      touches_.wall = contact->brush;
      // Settle finds out whether it is wedged.
      landed = landed || (lands && normal.y > 0 && mover_.velocity.y <= 0);
      if (lands && normal.y > 0 && travel.x * normal.x < 0) {
        // Pushing against a steep slope must not climb it.
        travel.x = mover_.velocity.x = 0;
      } else {
        travel = travel - normal * Dot(travel, normal);
        mover_.velocity = mover_.velocity - normal * std::min(Dot(mover_.velocity, normal), 0.0F);
      }
    }
    return landed;
  }

  // Moves it along an axis. On a slope it goes further, so as to get as far along that axis.
  void Push(Vec2 travel, float z) {
    // A slope of 75° moves it four times as far as it is pushed. A steeper one is a wall.
    constexpr float kLeastGain = 0.06F;
    const Vec2 way = Unit(travel);
    for (int slide = 0; slide < 2 * kMostSlides && way != Vec2{}; ++slide) {
      const std::optional<Contact> contact = Advance(travel, z);
      if (!contact) return;
      const float left = Dot(travel, way);
      const Vec2 along = way - contact->normal * Dot(way, contact->normal);
      if (const float gain = Dot(along, way); gain > kLeastGain) {
        travel = along * (left / gain);
        continue;
      }
      const float most = way.x != 0 ? std::max(definition_.step_height, kTip) : kTip;
      const std::optional<Vec2> aside = Sidestep(*contact, {}, most, z);
      if (!aside) return;
      mover_.feet = mover_.feet + *aside;
      travel = way * left;
    }
  }

  void StepSideView() {
    const bool climbing = mover_.climbing;
    if (mover_.grounded && (climbing || mover_.velocity.y > 0)) LeaveGround(mover_);
    if (mover_.grounded) {
      mover_.velocity.y = 0;
      Walk();
    } else {
      if (!climbing) Fall(mover_.velocity.y);
      if (Slide(mover_.velocity * kStepSeconds, climbing ? kAloft : 0, true)) {
        Settle(4 * kSkin);
      }
    }
    mover_.falling = !mover_.grounded && !climbing && mover_.velocity.y > -mover_.max_fall_speed;
  }

  void StepFromAbove() {
    Slide(mover_.velocity * kStepSeconds, mover_.z, false);
    if (mover_.grounded && mover_.z == 0) return;
    const float floor = mover_.clear.Contains(mover_.feet)
                            ? 0
                            : terrain_.level.FloorUnder(mover_.Bounds(), mover_.z);
    if (!mover_.grounded) {
      Fall(mover_.vz);
      mover_.z += mover_.vz * kStepSeconds;
    }
    mover_.grounded = mover_.z <= floor;
    if (mover_.grounded) {
      mover_.z = floor;
      mover_.vz = 0;
    }
    mover_.falling = !mover_.grounded && mover_.vz > -mover_.max_fall_speed;
  }

  // If the body is wedged so that its skin cannot be restored, the step is taken back.
  void KeepSkin(Vec2 start) {
    for (int tries = 0; tries < kMostSlides; ++tries) {
      const Vec2 move =
          terrain_.level.RestoreSkin(mover_.Bounds(), AltitudeOf(definition_, mover_.z));
      if (move == Vec2{}) return;
      mover_.feet = mover_.feet + move;
      mover_.Forget();
    }
    mover_.feet = start;
  }

 private:
  void Fall(float& speed) const {
    speed = std::max(speed - mover_.gravity * kStepSeconds, -mover_.max_fall_speed);
  }

  void RememberClear(const Box& reach) {
    mover_.Forget();
    if (!terrain_.others.empty()) return;
    if (const auto moves = terrain_.level.ClearMoves(mover_.Bounds(), reach))
      mover_.clear = moves->Moved(mover_.feet);
  }

  // A body that is wedged between two steep faces stands there, or it could never jump out.
  bool Wedged() const {
    return terrain_.Sweep(mover_.Bounds(), {4 * kSkin, 0}, 0) &&
           terrain_.Sweep(mover_.Bounds(), {-4 * kSkin, 0}, 0);
  }

  // Goes as far along `travel` as is free, and leaves the rest in it.
  std::optional<Contact> Advance(Vec2& travel, float z) {
    const std::optional<Contact> contact = terrain_.Sweep(mover_.Bounds(), travel, z);
    const float share = contact ? std::max(contact->fraction, 0.0F) : 1;
    mover_.feet = mover_.feet + travel * share;
    travel = travel * (1 - share);
    return contact;
  }

  bool Strides() const { return !definition_.top_down && definition_.type == Type::kWalking; }

  // The shortest move along the upright or level face that it has met, of at most `most`, after
  // which it can go on. It is not much against `travel`.
  std::optional<Vec2> Sidestep(const Contact& contact, Vec2 travel, float most, float z) const {
    const Vec2 way = -contact.normal;
    if (way.x != 0 && way.y != 0) return std::nullopt;
    const Box box = mover_.Bounds();
    // A player who slants away means it. A path that does may still be quickest round the corner.
    const float contrary = mover_.steered ? 0.75F : 0.3F;
    const Vec2 across{std::abs(way.y), std::abs(way.x)};
    std::array<float, 4> offsets = {kTip, -kTip, Dot(across, contact.brush->bounds.high - box.low),
                                    Dot(across, contact.brush->bounds.low - box.high)};
    if (std::abs(offsets[3]) < std::abs(offsets[2])) std::swap(offsets[2], offsets[3]);
    for (const float offset : std::span(offsets).subspan(contact.brush->is_box() ? 2 : 0)) {
      const float length = std::abs(offset);
      const Vec2 aside = across * offset;
      const bool unwanted =
          Dot(aside, travel) < -contrary * length * Length(travel) || (Strides() && aside.y < 0);
      if (length > most || (length > kSkin && unwanted)) continue;
      const std::optional<Contact> beside = terrain_.Sweep(box, aside, z);
      if (beside && length * (1 - beside->fraction) > kSkin / 2) continue;
      if (!terrain_.Sweep(box.Moved(aside), way * (4 * kSkin), z)) return aside;
    }
    return std::nullopt;
  }

  // Spends the rest of `travel` on getting round the corner that it has met, if it is near enough.
  bool EaseRound(const Contact& contact, Vec2& travel, float z) {
    const Vec2 size = mover_.shape.Size();
    const bool into_shaft = mover_.climbing && contact.normal.x == 0;
    float most = definition_.corner_ease;
    if (mover_.steered && !Strides()) most = std::max({most, size.x, size.y});
    if (Strides() && IsGround(contact.normal)) most = 0;
    if (into_shaft) most = size.x;
    if (most == 0) return false;
    const std::optional<Vec2> aside = Sidestep(contact, travel, most, z);
    if (!aside) return false;
    if (into_shaft) {
      const Box box = mover_.Bounds().Moved(*aside);
      const Vec2 beyond{box.Centre().x,
                        contact.normal.y > 0 ? box.low.y - kTip : box.high.y + kTip};
      if (!terrain_.level.Overlaps(PointAt(beyond), 0, Solid::Type::kLadder)) return false;
    }
    // What was going that way anyway is free. The rest is taken from the way on.
    const float onward = -Dot(travel, contact.normal);
    const float along = std::max(Dot(travel, Unit(*aside)), 0.0F);
    const Vec2 move = Approach({}, *aside, std::max(onward, along));
    mover_.feet = mover_.feet + move;
    travel = contact.normal * (std::max(Length(move) - along, 0.0F) - onward);
    return true;
  }

  // Tries the rest of the way from a step's height up. False, changing nothing, if that is no help.
  bool StepUp(float across) {
    const Vec2 start = mover_.feet;
    Vec2 up{0, definition_.step_height};
    Advance(up, 0);
    Vec2 on{std::copysign(std::max(std::abs(across), 3 * kSkin), across), 0};
    Advance(on, 0);
    const auto ground =
        terrain_.Sweep(mover_.Bounds(), {0, start.y - mover_.feet.y - 4 * kSkin}, 0);
    if (std::abs(mover_.feet.x - start.x) > 2 * kSkin && ground && IsGround(ground->normal))
      return true;
    mover_.feet = start;
    return false;
  }

  // Follows the ground, keeping its speed across on a slope.
  void Walk() {
    const float across = mover_.velocity.x * kStepSeconds;
    const float start_y = mover_.feet.y;
    Vec2 travel{across, across * mover_.slope};
    for (int slide = 0; slide < kMostSlides && across != 0; ++slide) {
      const std::optional<Contact> contact = Advance(travel, 0);
      if (!contact) break;
      if (IsGround(contact->normal)) {
        travel.y = -travel.x * contact->normal.x / contact->normal.y;
        continue;
      }
      if (definition_.step_height == 0 || !StepUp(travel.x)) {
        touches_.wall = contact->brush;
        mover_.velocity.x = 0;
        mover_.bumped = true;
      }
      break;
    }
    const float rise = std::max(mover_.feet.y - start_y, 0.0F);
    Settle(rise + std::max(std::abs(across) * kSteepestSlope, definition_.step_height) + 4 * kSkin);
    if (mover_.bumped && mover_.grounded && mover_.feet.y == start_y)
      mover_.wall_side = across > 0 ? 1 : -1;
  }

  Mover& mover_;
  const MoverDefinition& definition_;
  const Terrain& terrain_;
  Touches touches_;
};

}  // namespace

Box ShapeOf(Vec2 size, bool top_down) {
  return Box::Around({0, top_down ? 0 : size.y / 2}, size * 0.5F);
}

void PlaceMover(Mover& mover, const MoverDefinition& definition, const Level& level, Vec2 feet) {
  mover = {.feet = level.limits().Clamp(feet),
           .shape = mover.shape,
           .gravity = definition.gravity,
           .max_fall_speed = definition.max_fall_speed};
  if (!definition.collides() && !definition.loose()) return;
  if (level.Overlaps(mover.Bounds(), definition.loose() ? 0 : AltitudeOf(definition, 0))) {
    mover.feet = mover.feet + level.WayOut(mover.Bounds()).value_or(Vec2{});
  }
  if (definition.type != Type::kWalking) return;
  mover.grounded = true;
  if (!definition.top_down) SettleMover(mover, definition, level);
}

void SettleMover(Mover& mover, const MoverDefinition& definition, const Terrain& terrain) {
  if (!mover.grounded) return;
  Stride(mover, definition, terrain).Settle(4 * kSkin);
  mover.falling = !mover.grounded;
}

void Launch(Mover& mover, const MoverDefinition& definition, float speed) {
  const bool walks = definition.type == Type::kWalking;
  if (definition.top_down && !walks) return;
  (definition.top_down ? mover.vz : mover.velocity.y) = LimitSpeed(speed);
  if (!walks || speed <= 0) return;
  LeaveGround(mover);
  mover.falling = true;
  mover.climbing = false;
}

bool DropThrough(Mover& mover, const Terrain& terrain) {
  // Far enough in for the platform to count as something that the body started inside.
  constexpr Vec2 kDown{0, -3 * kSkin};
  if (!mover.grounded || terrain.Sweep(mover.Bounds(), kDown, kAloft)) return false;
  mover.feet = mover.feet + kDown;
  LeaveGround(mover);
  return true;
}

void Shove(Mover& mover, const MoverDefinition& definition, const Terrain& terrain, Vec2 travel) {
  const Vec2 start = mover.feet;
  const float z = AltitudeOf(definition, mover.z);
  Stride stride(mover, definition, terrain);
  stride.Push({0, std::max(travel.y, 0.0F)}, z);
  stride.Push({travel.x, 0}, z);
  stride.Push({0, std::min(travel.y, 0.0F)}, z);
  if (terrain.level.has_slants()) stride.KeepSkin(start);
  mover.Forget();
}

Touches SweepMover(Mover& mover, const MoverDefinition& definition, const Terrain& terrain) {
  mover.bumped = false;
  if (mover.frozen) return {};
  mover.velocity = LimitSpeed(mover.velocity);
  const Vec2 start = mover.feet;
  if (definition.type == Type::kFixed) mover.velocity = {};
  if (!definition.collides()) {
    const Vec2 wanted = start + mover.velocity * kStepSeconds;
    mover.feet = terrain.level.limits().Clamp(wanted);
    mover.bumped = mover.feet != wanted;
    if (mover.bumped) mover.velocity = {};
    return {};
  }
  Stride stride(mover, definition, terrain);
  if (definition.type == Type::kFlying) {
    stride.Slide(mover.velocity * kStepSeconds, kAloft, false);
  } else if (definition.top_down) {
    stride.StepFromAbove();
  } else {
    stride.StepSideView();
  }
  if (terrain.level.has_slants()) stride.KeepSkin(start);
  mover.climbing = mover.steered = false;
  return stride.touches();
}

}  // namespace statecraft
