#include "server/world/obstacles.h"

#include <utility>

namespace statecraft {
namespace {

using Type = MoverDefinition::Type;

// No body meets more props than this at once, so that a heap of them cannot stall a room.
constexpr size_t kMostNear = Crowd::kMostNear;
constexpr size_t kMostConsidered = 4096;
constexpr size_t kMostNearFixed = 256;
bool IsProp(const Entity& entity) { return !entity.kind->mover.collides(); }

void AddProp(const Entity& prop, Nearby& nearby) {
  const MoverDefinition& definition = prop.kind->mover;
  nearby.Add(definition.loose() ? Nearby::Sort::kLoose : Nearby::Sort::kUnyielding,
             BrushOf(prop.body, definition.type, prop.kind->one_way),
             {prop.id, prop.slot, prop.travel});
}

Vec2 HalfExtent(const Entity& entity) {
  const Vec2 half = entity.body.shape.Size() * 0.5F;
  return entity.kind->mover.loose() ? Vec2{Length(half), Length(half)} : half;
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
      walls_.Put(entity.id, *box, entity.kind->one_way ? Solid::Type::kOneWay : Solid::Type::kWall);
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
        HalfExtent(entity) + (ReachOf(entity.body).Size() - entity.body.shape.Size()) * 0.5F;
    reach_ = {std::max(reach_.x, reach.x), std::max(reach_.y, reach.y)};
    grid_.Add(entity.body.Centre(), slot);
  }
  grid_.Build();
}

Terrain Obstacles::GatherProps(const Entity& entity, const Box& area) {
  near_.Clear();
  near_loose_.clear();
  if (!indexed_) Index(entity.step());
  walls_.ForEachPiece(area, [&](const Brush& brush, uint32_t id) {
    if (id != entity.id)
      near_.Add(Nearby::Sort::kUnyielding, brush,
                {.id = id, .slot = fixed_by_id_.at(id), .fixed = true});
    return near_.brushes().size() < kMostNearFixed;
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
    AddProp(other, near_);
  };
  if (!props_.empty()) {
    grid_.ForEachIn(area.Grown(reach_), consider,
                    [&] { return met == kMostNear || considered >= kMostConsidered; });
  }
  for (const uint32_t slot : near_loose_) AddProp(population_.At(slot), near_);
  return {level_, near_.brushes()};
}

Terrain Obstacles::GatherTerrain(const Entity& entity) {
  GatherProps(entity, ReachOf(entity.body));
  crowd_.Gather(entity, ReachOf(entity.body), false, near_);
  return {level_, near_.brushes()};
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
    GatherProps(entity, ReachOf(entity.body));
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

bool Obstacles::Move(Entity& entity) {
  const MoverDefinition& definition = entity.kind->mover;
  if (definition.type == Type::kFixed || (entity.kind->solid && IsProp(entity))) return true;
  const bool was_near = entity.near_obstacles;
  Vec2 parting;
  if (definition.collides() || entity.kind->spreads) {
    GatherProps(entity, ReachOf(entity.body));
    // A walker in a side view may step up, or settle on somebody's head.
    parting = crowd_.Gather(
        entity, entity.roams() ? ReachOf(entity.body, 0.1F) : ReachOf(entity.body), true, near_);
    entity.near_obstacles = !near_.empty();
  }
  if (!was_near && !entity.near_obstacles) {
    StepMover(entity.body, definition, level_);
    crowd_.OnMoved(entity);
    return true;
  }
  const Vec2 start = entity.body.feet;
  const Nearby::Outcome outcome = near_.Move(entity, entity.carrier.id, parting);
  entity.carrier =
      outcome.ground != nullptr ? EntityRef{outcome.ground->slot, outcome.ground->id} : EntityRef{};
  if (outcome.wall != nullptr && population_.At(outcome.wall->slot).kind->mover.loose()) {
    const uint32_t slot = outcome.wall->slot;
    loose_->Push(slot, {outcome.wanted.x, entity.roams() ? outcome.wanted.y : 0},
                 entity.kind->strength);
    loose_->Read(slot, population_.At(slot).body);
  }
  crowd_.OnMoved(entity);
  entity.travel = entity.body.feet - start;
  // On the ground, what it rides and pushes decides how it really moves.
  const bool carried = entity.near_obstacles && entity.body.grounded &&
                       (entity.carrier.id != 0 || entity.body.bumped || parting != Vec2{});
  const Vec2 own{entity.body.velocity.x,
                 entity.body.velocity.y + entity.body.slope * entity.body.velocity.x};
  entity.body.drift = carried ? entity.travel * kStepsPerSecond - own : Vec2{};
  return !outcome.crushed;
}

}  // namespace statecraft
