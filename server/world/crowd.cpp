#include "server/world/crowd.h"

#include <numbers>

namespace statecraft {

namespace {

constexpr size_t kMostLookedAt = 512;
// How far bodies that overlap are parted in a step.
constexpr float kParting = 4.5F * kStepSeconds;

// The way in which one body leaves another that is at the very same place. Theirs are opposite.
Vec2 WayApart(uint32_t own, uint32_t other) {
  const double turn = ToFraction(Mix(std::min(own, other), std::max(own, other)));
  return FromAngle(static_cast<float>(turn * 2 * std::numbers::pi)) * (own < other ? 1.0F : -1.0F);
}

// The move straight away from the centre of `other` that ends an overlap, or zero if there is none.
Vec2 WayOutOf(const Box& box, const Box& other, bool roams, uint32_t id, uint32_t other_id) {
  Vec2 away = box.Centre() - other.Centre();
  const Vec2 depth = (box.Size() + other.Size()) * 0.5F - Vec2{std::abs(away.x), std::abs(away.y)};
  if (depth.x <= kSkin || depth.y <= kSkin) return {};
  if (!roams) away.y = 0;
  if (Length(away) < kSkin) away = WayApart(id, other_id);
  if (!roams) return {std::copysign(depth.x, away.x), 0};
  const bool across = depth.x * std::abs(away.y) < depth.y * std::abs(away.x);
  return away * (across ? depth.x / std::abs(away.x) : depth.y / std::abs(away.y));
}

}  // namespace

void Crowd::Tidy() {
  std::erase_if(slots_, [&](uint32_t slot) { return !population_.At(slot).present; });
}

void Crowd::Index(uint32_t now) {
  members_.clear();
  indices_.resize(population_.entities().size());
  grid_.Clear();
  reach_ = {};
  for (const uint32_t slot : slots_) {
    const Entity& entity = population_.At(slot);
    const bool steers = entity.right_of_way.step == now && entity.player == kNoPlayer;
    const bool spreads = steers && entity.right_of_way.spreads && !entity.dead();
    if (!entity.blocks() && !spreads) continue;
    const Vec2 travel = LimitSpeed(entity.body.velocity) * kStepSeconds;
    const Vec2 half = entity.body.shape.Size() * 0.5F;
    reach_ = {std::max(reach_.x, half.x + std::abs(travel.x)),
              std::max(reach_.y, half.y + std::abs(travel.y))};
    indices_[slot] = members_.size();
    grid_.Add(entity.body.Centre(), members_.size());
    members_.push_back({entity.body.Bounds(), slot, entity.id, spreads ? entity.target.id : 0,
                        steers ? entity.right_of_way.remaining : -1, entity.team, entity.blocks()});
  }
  reach_ = reach_ + Vec2{2 * kParting, 2 * kParting};
  // Crowds gather in a few places, so the cells are much smaller than an even spread would want.
  grid_.Build(1.5F, 8);
}

const Crowd::Member* Crowd::Find(const Entity& entity) const {
  const uint32_t index = entity.slot < indices_.size() ? indices_[entity.slot] : UINT32_MAX;
  return index < members_.size() && members_[index].id == entity.id ? &members_[index] : nullptr;
}

void Crowd::OnMoved(const Entity& entity) {
  if (Find(entity) != nullptr) members_[indices_[entity.slot]].box = entity.body.Bounds();
}

Vec2 Crowd::Gather(const Entity& entity, const Box& area, bool moving, Nearby& nearby) const {
  const Member* self = Find(entity);
  if (self == nullptr || (!moving && !self->solid)) return {};
  const Box box = entity.body.Bounds();
  Vec2 parting;
  size_t met = 0;
  size_t considered = 0;
  const auto consider = [&](uint32_t index, Vec2 /*at*/) {
    ++considered;
    const Member& other = members_[index];
    if (met == kMostNear || &other == self || !area.Overlaps(other.box)) return;
    const bool allied = self->remaining >= 0 && other.remaining >= 0 && self->team == other.team;
    const bool spreads = moving && allied && self->target != 0 && self->target == other.target;
    if (!(self->solid && other.solid) && !spreads) return;
    if (allied && std::pair(self->remaining, self->id) < std::pair(other.remaining, other.id))
      return;
    ++met;
    nearby.Add(Nearby::Sort::kCharacter, Brush(other.box), {other.id, other.slot});
    parting = parting + WayOutOf(box, other.box, entity.roams(), self->id, other.id);
  };
  grid_.ForEachIn(area.Grown(reach_), consider,
                  [&] { return met == kMostNear || considered >= kMostLookedAt; });
  return Approach({}, parting, kParting);
}

}  // namespace statecraft
