#include "server/world/obstacles.h"

#include <numbers>
#include <utility>

#include "shared/collision/probes.h"

namespace statecraft {
namespace {

using Type = MoverDefinition::Type;

// No body meets more props than this at once, so that a heap of them cannot stall a room.
constexpr size_t kMostNear = Crowd::kMostNear;
constexpr size_t kMostConsidered = 4096;
constexpr size_t kMostNearFixed = 256;
// Deeper than this inside a platform, with nowhere to go, a body is crushed.
constexpr float kCrushDepth = 0.2F;

bool IsProp(const Entity& entity) { return !entity.kind->mover.collides(); }

Solid::Type TypeOf(const Kind& kind) {
  return kind.one_way ? Solid::Type::kOneWay : Solid::Type::kWall;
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
  return {std::span(corners).first(round ? 8 : 4), TypeOf(*entity.kind)};
}

// All that a body could touch in the next step, and `margin` more.
Box ReachOf(const Entity& entity, float margin = 0.6F) {
  const Vec2 travel = LimitSpeed(entity.body.velocity) * kStepSeconds;
  return entity.body.Bounds().Grown({std::abs(travel.x) + margin, std::abs(travel.y) + margin});
}

}  // namespace

void Obstacles::Add(const Entity& entity) {
  const Kind& kind = *entity.kind;
  if (!kind.solid && !Crowd::Takes(kind)) return;
  indexed_ = false;
  if (Crowd::Takes(kind)) return crowd_.Add(entity);
  if (kind.mover.type == Type::kFixed) {
    fixed_.push_back(entity.slot);
    fixed_by_id_[entity.id] = entity.slot;
    return;
  }
  props_.push_back(entity.slot);
  if (!kind.mover.loose()) return;
  if (!loose_) loose_ = std::make_unique<LooseBodies>(*map_.solid_index);
  loose_->Add(entity.slot, entity.body, kind.mover, kind.material);
}

void Obstacles::Remove(const Entity& entity) {
  if (!entity.kind->solid && !Crowd::Takes(*entity.kind)) return;
  tidy_ = indexed_ = false;
  if (entity.kind->mover.loose()) loose_->Remove(entity.slot);
  if (fixed_by_id_.erase(entity.id) != 0) walls_.Take(entity.id);
}

void Obstacles::Tidy() {
  if (std::exchange(tidy_, true)) return;
  const auto gone = [&](uint32_t slot) { return !population_.At(slot).present; };
  std::erase_if(fixed_, gone);
  std::erase_if(props_, gone);
  crowd_.Tidy();
}

void Obstacles::UpdateWalls() {
  if (fixed_.empty()) return;
  for (const uint32_t slot : fixed_) {
    Entity& entity = population_.At(slot);
    const std::optional<Box> box =
        entity.blocks() ? std::optional(entity.body.Bounds()) : std::nullopt;
    if (std::exchange(entity.wall, box) == box) continue;
    if (box) {
      walls_.Put(entity.id, *box, TypeOf(*entity.kind));
    } else {
      walls_.Take(entity.id);
    }
  }
  walls_.Commit();
}

void Obstacles::Index(uint32_t now) {
  Tidy();
  indexed_ = true;
  crowd_.Index(now);
  grid_.Clear();
  reach_ = {};
  for (const uint32_t slot : props_) {
    const Entity& entity = population_.At(slot);
    const Vec2 reach =
        HalfExtent(entity) + (ReachOf(entity).Size() - entity.body.shape.Size()) * 0.5F;
    reach_ = {std::max(reach_.x, reach.x), std::max(reach_.y, reach.y)};
    grid_.Add(entity.body.Centre(), slot);
  }
  grid_.Build();
}

Terrain Obstacles::GatherProps(const Entity& entity, const Box& area) {
  near_.brushes.clear();
  near_.slots.clear();
  near_loose_.clear();
  if (!indexed_) Index(entity.step());
  walls_.ForEachPiece(area, [&](const Brush& brush, uint32_t id) {
    if (id != entity.id) near_.Add(brush, fixed_by_id_.at(id));
    return near_.slots.size() < kMostNearFixed;
  });
  size_t met = 0;
  size_t considered = 0;
  const auto consider = [&](uint32_t slot, Vec2 /*at*/) {
    ++considered;
    const Entity& other = population_.At(slot);
    if (met == kMostNear || &other == &entity || !other.blocks()) return;
    if (!area.Overlaps(Box::Around(other.body.Centre(), HalfExtent(other)))) return;
    ++met;
    if (other.kind->mover.loose()) return near_loose_.push_back(slot);
    near_.Add(BrushOf(other), slot);
  };
  if (!props_.empty()) {
    grid_.ForEachIn(area.Grown(reach_), consider,
                    [&] { return met == kMostNear || considered >= kMostConsidered; });
  }
  unyielding_ = near_.slots.size();
  for (const uint32_t slot : near_loose_) near_.Add(BrushOf(population_.At(slot)), slot);
  near_props_ = near_.slots.size();
  return {level_, near_.brushes};
}

Terrain Obstacles::GatherTerrain(const Entity& entity) {
  GatherProps(entity, ReachOf(entity));
  crowd_.Gather(entity, ReachOf(entity), false, near_);
  return {level_, near_.brushes};
}

void Obstacles::MoveProps(uint32_t now) {
  for (const uint32_t slot : props_) {
    Entity& entity = population_.At(slot);
    if (entity.kind->mover.loose()) continue;
    const Vec2 start = entity.body.feet;
    SweepMover(entity.body, entity.kind->mover, level_);
    entity.travel = entity.body.feet - start;
  }
  if (loose_) StepLooseBodies();
  Index(now);
}

void Obstacles::StepLooseBodies() {
  for (const uint32_t slot : props_) {
    if (population_.At(slot).kind->mover.loose()) loose_->Write(slot, population_.At(slot).body);
  }
  for (const uint32_t slot : population_.present()) {
    const Entity& entity = population_.At(slot);
    const bool prop = entity.blocks() && IsProp(entity) && !entity.kind->mover.loose();
    const bool walker = entity.near_obstacles && entity.kind->mover.type == Type::kWalking;
    if ((!prop && !walker) || entity.dead()) continue;
    GatherProps(entity, ReachOf(entity));
    for (const uint32_t other : near_loose_) {
      // A character pushes by its strength, and not as a body that nothing can stop.
      loose_->Obstruct(slot, entity.body.Bounds(), prop ? entity.travel : Vec2{},
                       entity.kind->one_way);
      if (Length(entity.travel) > kSkin / 4) loose_->Wake(other);
    }
  }
  loose_->Step();
  for (const uint32_t slot : props_) {
    Entity& entity = population_.At(slot);
    if (!entity.kind->mover.loose()) continue;
    const Vec2 start = entity.body.feet;
    loose_->Read(slot, entity.body);
    entity.travel = entity.body.feet - start;
  }
}

Entity* Obstacles::OwnerOf(const Brush* brush) {
  const std::vector<Brush>& brushes = near_.brushes;
  const auto found = std::ranges::find(brushes, brush, [](const Brush& it) { return &it; });
  return found == brushes.end() ? nullptr : &population_.At(near_.slots[found - brushes.begin()]);
}

bool Obstacles::Move(Entity& entity) {
  const MoverDefinition& definition = entity.kind->mover;
  if (definition.type == Type::kFixed || (entity.kind->solid && IsProp(entity))) return true;
  const bool was_near = entity.near_obstacles;
  Vec2 parting;
  if (definition.collides() || entity.kind->spreads) {
    GatherProps(entity, ReachOf(entity));
    // A walker in a side view may step up, or settle on somebody's head.
    parting = crowd_.Gather(entity, entity.roams() ? ReachOf(entity, 0.1F) : ReachOf(entity), true,
                            near_);
    entity.near_obstacles = !near_.slots.empty();
  }
  if (!was_near && !entity.near_obstacles) {
    StepMover(entity.body, definition, level_);
    crowd_.OnMoved(entity);
    return true;
  }
  const Vec2 start = entity.body.feet;
  entity.body.Forget();
  const bool fits = near_props_ == 0 || !definition.collides() || PushOut(entity);
  if (!entity.body.frozen) {
    if (parting != Vec2{}) Part(entity, parting);
    MoveAmongOthers(entity);
  }
  entity.body.Forget();
  crowd_.OnMoved(entity);
  entity.travel = entity.body.feet - start;
  // On the ground, what it rides and pushes decides how it really moves.
  const bool carried = entity.near_obstacles && entity.body.grounded &&
                       (entity.carrier.id != 0 || entity.body.bumped || parting != Vec2{});
  const Vec2 own{entity.body.velocity.x,
                 entity.body.velocity.y + entity.body.slope * entity.body.velocity.x};
  entity.body.drift = carried ? entity.travel * kStepsPerSecond - own : Vec2{};
  return fits;
}

// Other characters do not stop it, so that a crowd gives way as a whole.
void Obstacles::Part(Entity& entity, Vec2 move) {
  Mover& body = entity.body;
  const Terrain terrain(level_, std::span(near_.brushes).first(near_props_));
  // What it is inside does not stop it, so it could walk in as fast as it is put out.
  body.velocity = body.velocity - Unit(move) * std::min(Dot(body.velocity, Unit(move)), 0.0F);
  if (!entity.kind->mover.collides()) {
    body.feet = level_.limits().Clamp(body.feet + move);
  } else if (entity.roams() || !LedgeAhead(body, terrain, std::copysign(1.0F, move.x))) {
    Shove(body, entity.kind->mover, terrain, move);
  }
}

// The first `among` of what is near stop it, but for the one that moves it.
void Obstacles::ShoveBy(size_t by, size_t among, const Entity& entity, Mover& body, Vec2 travel) {
  std::swap(near_.brushes[by], near_.brushes[among - 1]);
  Shove(body, entity.kind->mover, {level_, std::span(near_.brushes).first(among - 1)}, travel);
  std::swap(near_.brushes[by], near_.brushes[among - 1]);
}

// Takes the body out of a platform or a door, by any way that there is. False if it is crushed.
bool Obstacles::Escape(Entity& entity, size_t from) {
  Mover& body = entity.body;
  const Brush brush = near_.brushes[from];
  const bool moves = population_.At(near_.slots[from]).kind->mover.type != Type::kFixed;
  ShoveBy(from, unyielding_, entity, body, brush.WayOut(body.Bounds()));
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
    ShoveBy(from, unyielding_, entity, trial, way);
    if (brush.WayOut(trial.Bounds()) != Vec2{}) continue;
    body = trial;
    return true;
  }
  return depth < kCrushDepth;
}

// Carries the body with what it stands on, and takes it out of whatever has moved into it.
bool Obstacles::PushOut(Entity& entity) {
  Mover& body = entity.body;
  const size_t all = near_.slots.size();
  for (size_t i = 0; i < near_props_; ++i) {
    const Entity& other = population_.At(near_.slots[i]);
    if (other.ref() == entity.carrier && body.grounded) ShoveBy(i, all, entity, body, other.travel);
  }
  bool fits = true;
  for (size_t i = 0; i < near_props_; ++i) {
    const Entity& other = population_.At(near_.slots[i]);
    const Brush& brush = near_.brushes[i];
    if (other.kind->one_way) {
      // A rising platform picks up a walker whose feet it has passed.
      const float sunk = brush.bounds.high.y - body.feet.y;
      const bool passed = sunk > 0 && sunk <= other.travel.y + kSkin &&
                          body.velocity.y < other.travel.y * kStepsPerSecond;
      if (passed && entity.kind->mover.type == Type::kWalking &&
          brush.Overlaps(body.Bounds().Grown({0, 2 * kSkin})))
        ShoveBy(i, all, entity, body, {0, sunk});
    } else if (const Vec2 out = brush.WayOut(body.Bounds()); out != Vec2{}) {
      if (i >= unyielding_) ShoveBy(i, all, entity, body, out);
      fits = (i >= unyielding_ || Escape(entity, i)) && fits;
    }
  }
  return fits;
}

void Obstacles::MoveAmongOthers(Entity& entity) {
  const Vec2 wanted = LimitSpeed(entity.body.velocity);
  const Touches touches = SweepMover(entity.body, entity.kind->mover, {level_, near_.brushes});
  const Entity* ground = OwnerOf(touches.ground);
  entity.carrier = ground != nullptr ? ground->ref() : EntityRef{};
  Entity* wall = OwnerOf(touches.wall);
  if (wall == nullptr || !wall->kind->mover.loose()) return;
  loose_->Push(wall->slot, {wanted.x, entity.roams() ? wanted.y : 0}, entity.kind->strength);
  loose_->Read(wall->slot, wall->body);
}

}  // namespace statecraft
