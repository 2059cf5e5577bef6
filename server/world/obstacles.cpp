#include "server/world/obstacles.h"

#include <numbers>
#include <utility>

namespace statecraft {
namespace {

using Type = MoverDefinition::Type;

// No body meets more than this many at once, so that a heap of them cannot stall a room.
constexpr size_t kMostNear = 24;
constexpr size_t kMostConsidered = 4096;
// Deeper than this inside a platform, with nowhere to go, a body is crushed.
constexpr float kCrushDepth = 0.2F;

bool IsProp(const Entity& entity) { return !entity.kind->mover.collides(); }

bool Blocks(const Entity& obstacle, const Entity& entity) {
  if (&obstacle == &entity || !obstacle.present || obstacle.dead()) return false;
  return IsProp(obstacle) || (entity.kind->solid && !entity.dead());
}

Vec2 HalfExtent(const Entity& entity) {
  const Vec2 half = entity.body.shape.Size() * 0.5F;
  return entity.kind->mover.loose() ? Vec2{Length(half), Length(half)} : half;
}

Brush BrushOf(const Entity& entity) {
  const Mover& body = entity.body;
  const Box box = body.Bounds();
  const Vec2 half = body.shape.Size() * 0.5F;
  std::array<Vec2, Solid::kMostCorners> corners = {
      box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
  const bool round = entity.kind->mover.type == Type::kBall;
  if (round) {
    const float r = std::min(half.x, half.y);
    const float s = r * (std::numbers::sqrt2_v<float> - 1);
    corners = {{{-s, -r}, {s, -r}, {r, -s}, {r, s}, {s, r}, {-s, r}, {-r, s}, {-r, -s}}};
    for (Vec2& corner : corners) corner = body.Centre() + corner;
  } else if (entity.kind->mover.loose()) {
    const Vec2 turn = FromAngle(body.angle());
    for (Vec2& corner : corners) corner = body.Centre() + Rotate(corner - body.Centre(), turn);
  }
  return {std::span(corners).first(round ? 8 : 4),
          entity.kind->one_way ? Solid::Type::kOneWay : Solid::Type::kWall};
}

// All that a body could touch in the next step.
Box ReachOf(const Entity& entity) {
  constexpr float kMargin = 0.6F;
  const Vec2 travel = LimitSpeed(entity.body.velocity) * kStepSeconds;
  return entity.body.Bounds().Grown({std::abs(travel.x) + kMargin, std::abs(travel.y) + kMargin});
}

}  // namespace

void Obstacles::Add(const Entity& entity) {
  if (!entity.kind->solid) return;
  slots_.push_back(entity.slot);
  indexed_ = false;
  if (!entity.kind->mover.loose()) return;
  if (!loose_) loose_ = std::make_unique<LooseBodies>(*map_.solid_index);
  loose_->Add(entity.slot, entity.body, entity.kind->mover, entity.kind->material);
}

void Obstacles::Remove(const Entity& entity) {
  if (!entity.kind->solid) return;
  tidy_ = indexed_ = false;
  if (entity.kind->mover.loose()) loose_->Remove(entity.slot);
}

void Obstacles::Tidy() {
  if (!std::exchange(tidy_, true))
    std::erase_if(slots_, [&](uint32_t slot) { return !population_.At(slot).present; });
}

void Obstacles::Index() {
  Tidy();
  indexed_ = true;
  grid_.Clear();
  reach_ = {};
  for (const uint32_t slot : slots_) {
    const Entity& entity = population_.At(slot);
    const Vec2 reach =
        HalfExtent(entity) + (ReachOf(entity).Size() - entity.body.shape.Size()) * 0.5F;
    reach_ = {std::max(reach_.x, reach.x), std::max(reach_.y, reach.y)};
    grid_.Add(entity.body.Centre(), slot);
  }
  grid_.Build();
}

void Obstacles::Gather(const Entity& entity, const Box& area) {
  near_.clear();
  near_slots_.clear();
  if (slots_.empty()) return;
  if (!indexed_) Index();
  size_t considered = 0;
  const auto consider = [&](uint32_t slot, Vec2 /*at*/) {
    ++considered;
    const Entity& other = population_.At(slot);
    if (near_.size() == kMostNear || !Blocks(other, entity)) return;
    if (!area.Overlaps(Box::Around(other.body.Centre(), HalfExtent(other)))) return;
    near_.push_back(BrushOf(other));
    near_slots_.push_back(slot);
  };
  grid_.ForEachIn(area.Grown(reach_), consider,
                  [&] { return near_.size() == kMostNear || considered >= kMostConsidered; });
}

Terrain Obstacles::GatherTerrain(const Entity& entity) {
  Gather(entity, ReachOf(entity));
  return {level_, near_};
}

void Obstacles::MoveProps() {
  for (const uint32_t slot : slots_) {
    Entity& entity = population_.At(slot);
    if (!IsProp(entity) || entity.kind->mover.loose()) continue;
    const Vec2 start = entity.body.feet;
    SweepMover(entity.body, entity.kind->mover, level_);
    entity.travel = entity.body.feet - start;
  }
  if (loose_) StepLooseBodies();
  Index();
}

void Obstacles::StepLooseBodies() {
  for (const uint32_t slot : slots_) {
    if (population_.At(slot).kind->mover.loose()) loose_->Write(slot, population_.At(slot).body);
  }
  for (const uint32_t slot : population_.present()) {
    const Entity& entity = population_.At(slot);
    const bool prop = entity.kind->solid && IsProp(entity) && !entity.kind->mover.loose();
    const bool walker = entity.near_obstacles && entity.kind->mover.type == Type::kWalking;
    if ((!prop && !walker) || entity.dead()) continue;
    Gather(entity, ReachOf(entity));
    for (const uint32_t other : near_slots_) {
      if (!population_.At(other).kind->mover.loose()) continue;
      // A character pushes by its strength, and not as a body that nothing can stop.
      loose_->Obstruct(slot, entity.body.Bounds(), prop ? entity.travel : Vec2{},
                       entity.kind->one_way);
      if (Length(entity.travel) > kSkin / 4) loose_->Wake(other);
    }
  }
  loose_->Step();
  for (const uint32_t slot : slots_) {
    Entity& entity = population_.At(slot);
    if (!entity.kind->mover.loose()) continue;
    const Vec2 start = entity.body.feet;
    loose_->Read(slot, entity.body);
    entity.travel = entity.body.feet - start;
  }
}

Entity* Obstacles::OwnerOf(const Brush* brush) {
  const auto found = std::ranges::find(near_, brush, [](const Brush& it) { return &it; });
  return found == near_.end() ? nullptr : &population_.At(near_slots_[found - near_.begin()]);
}

bool Obstacles::Move(Entity& entity) {
  if (entity.kind->mover.type == Type::kFixed || (entity.kind->solid && IsProp(entity)))
    return true;
  const bool was_near = entity.near_obstacles;
  if (entity.kind->mover.collides()) Gather(entity, ReachOf(entity));
  entity.near_obstacles = entity.kind->mover.collides() && !near_.empty();
  if (!was_near && !entity.near_obstacles) {
    StepMover(entity.body, entity.kind->mover, level_);
    return true;
  }
  const Vec2 start = entity.body.feet;
  entity.body.Forget();
  const bool fits = PushOut(entity);
  MoveAmongOthers(entity);
  entity.body.Forget();
  entity.travel = entity.body.feet - start;
  // On the ground, what it rides and pushes decides how it really moves.
  const bool carried = entity.near_obstacles && entity.body.grounded &&
                       (entity.carrier.id != 0 || entity.body.bumped);
  const Vec2 own{entity.body.velocity.x,
                 entity.body.velocity.y + entity.body.slope * entity.body.velocity.x};
  entity.body.drift = carried ? entity.travel * kStepsPerSecond - own : Vec2{};
  return fits;
}

// Carries the body with what it stands on, and takes it out of whatever has moved into it.
bool Obstacles::PushOut(Entity& entity) {
  Mover& body = entity.body;
  const MoverDefinition& definition = entity.kind->mover;
  const auto shove = [&](size_t by, Vec2 travel) {
    // Everything stops it but the one that moves it.
    std::swap(near_[by], near_.back());
    Shove(body, definition, {level_, std::span(near_).first(near_.size() - 1)}, travel);
    std::swap(near_[by], near_.back());
  };
  bool fits = true;
  for (size_t i = 0; i < near_.size(); ++i) {
    const Entity& other = population_.At(near_slots_[i]);
    if (other.ref() == entity.carrier && IsProp(other) && body.grounded) shove(i, other.travel);
  }
  for (size_t i = 0; i < near_.size(); ++i) {
    const Entity& other = population_.At(near_slots_[i]);
    if (!IsProp(other)) continue;
    if (other.kind->one_way) {
      // A rising platform picks up a walker whose feet it has passed.
      const float sunk = near_[i].bounds.high.y - body.feet.y;
      const bool passed = sunk > 0 && sunk <= other.travel.y + kSkin &&
                          body.velocity.y < other.travel.y * kStepsPerSecond;
      if (passed && definition.type == Type::kWalking &&
          near_[i].Overlaps(body.Bounds().Grown({0, 2 * kSkin})))
        shove(i, {0, sunk});
      continue;
    }
    const Vec2 out = near_[i].WayOut(body.Bounds());
    if (out == Vec2{}) continue;
    shove(i, out);
    fits =
        fits && (other.kind->mover.loose() || Length(near_[i].WayOut(body.Bounds())) < kCrushDepth);
  }
  return fits;
}

void Obstacles::MoveAmongOthers(Entity& entity) {
  const Vec2 wanted = LimitSpeed(entity.body.velocity);
  const Touches touches = SweepMover(entity.body, entity.kind->mover, {level_, near_});
  const Entity* ground = OwnerOf(touches.ground);
  entity.carrier = ground != nullptr ? ground->ref() : EntityRef{};
  Entity* wall = OwnerOf(touches.wall);
  if (wall == nullptr || !wall->kind->mover.loose()) return;
  loose_->Push(wall->slot, {wanted.x, entity.roams() ? wanted.y : 0}, entity.kind->strength);
  loose_->Read(wall->slot, wall->body);
}

}  // namespace statecraft
