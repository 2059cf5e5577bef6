#include "server/world/combat.h"

namespace statecraft {
namespace {

constexpr size_t kMostStruck = 1024;

bool InReach(const Hit& hit, const Entity& attacker, Vec2 gap) {
  const float distance = Length(gap);
  // The slack lets a half circle include what is straight above, and a whole one everything.
  return distance <= *hit.reach &&
         Dot(gap, attacker.heading) >= hit.strike->arc_cosine * distance - 1e-4F;
}

// Whether `box` overlaps `other` anywhere on its way along `travel`.
bool Crosses(const Box& box, Vec2 travel, const Box& other) {
  if (!box.Including(box.low + travel).Including(box.high + travel).Overlaps(other)) return false;
  const Vec2 half = (box.Size() + other.Size()) * 0.5F;
  return std::abs(Cross(travel, other.Centre() - box.Centre())) <=
         std::abs(travel.x) * half.y + std::abs(travel.y) * half.x;
}

// False if this swing has hit the target already, or as many as it may.
bool NoteStruck(Entity& attacker, const Hit& hit, const Entity& target, uint32_t now) {
  std::erase_if(attacker.struck, [&](const Struck& struck) {
    return now >= struck.again_step || (struck.strike == hit.strike && struck.swing != hit.swing);
  });
  const bool known = std::ranges::any_of(attacker.struck, [&](const Struck& struck) {
    return struck.strike == hit.strike && struck.target == target.id;
  });
  const size_t count = std::ranges::count(attacker.struck, hit.strike, &Struck::strike);
  const bool spent = hit.strike->most_targets != 0 && count >= hit.strike->most_targets;
  if (known || spent || attacker.struck.size() == kMostStruck) return false;
  const uint32_t every = hit.strike->every_steps;
  attacker.struck.push_back(
      {hit.strike, hit.swing, target.id, every > 0 ? now + every : UINT32_MAX});
  return true;
}

void KnockBack(const Entity& attacker, Vec2 speed, Entity& target, uint32_t now) {
  if (speed == Vec2{}) return;
  Vec2 gap = target.body.feet - attacker.body.feet;
  if (!target.kind->mover.top_down) gap.y = 0;
  target.Drive(Unit(gap, attacker.heading) * speed.x);
  if (speed.y != 0) target.Launch(speed.y);
  // So that a tree which the blow halts does not stop the body again.
  target.driven_step = now + 1;
}

void Wound(const Hit& hit, Entity& attacker, Entity& target) {
  const uint32_t now = attacker.step();
  target.damage_taken =
      (target.hurt_step == now ? target.damage_taken : 0) - target.AddHp(-hit.damage);
  target.hurt_step = attacker.landed_hit_step = now;
  target.attacker = attacker.principal();
  if (hit.strike->invulnerable_steps > 0) {
    target.invulnerable_until = now + hit.strike->invulnerable_steps;
  }
  KnockBack(attacker, hit.strike->knockback, target, now);
}

}  // namespace

Box Hit::AreaFor(const Entity& self) const {
  const Vec2 offset = Turned(strike->offset, self.heading, self.kind->mover.top_down);
  if (reach) return Box::Around(offset, {*reach, *reach});
  if (slice) return slice->Moved(offset);
  Vec2 extent = strike->size.value_or(self.body.shape.Size());
  if (strike->size && std::abs(self.heading.y) > std::abs(self.heading.x) + 0.01F)
    std::swap(extent.x, extent.y);
  return Box::Around(self.body.shape.Centre() + offset, extent * 0.5F);
}

void Combat::Remember(const Population& population, uint32_t now) {
  if (!remembering_) return;
  if (first_step_ == 0) first_step_ = now;
  const Moment& before = past_[(now - 1) % past_.size()];
  Moment& moment = past_[now % past_.size()];
  moment.poses.resize(population.entities().size());
  moment.travel = 0;
  for (const uint32_t slot : population.present()) {
    const Entity& entity = population.entities()[slot];
    moment.poses[slot] = {entity.body.feet, entity.height()};
    if (entity.placed_step + 1 >= now || slot >= before.poses.size()) continue;
    const Vec2 moved = entity.body.feet - before.poses[slot].feet;
    moment.travel = std::max({moment.travel, std::abs(moved.x), std::abs(moved.y)});
  }
}

Combat::Pose Combat::PoseOf(const Entity& entity, uint32_t step, uint32_t now) const {
  // Never back across a teleport, a respawn or the entity's birth.
  step = std::max({step, entity.placed_step + 1, first_step_});
  if (step >= now) return {entity.body.feet, entity.height()};
  return past_[step % past_.size()].poses[entity.slot];
}

void Combat::Resolve(Population& population, Neighbours& neighbours, uint32_t now) {
  for (const Hit& hit : hits_) {
    if (Entity* attacker = population.Find(hit.attacker))
      ResolveHit(hit, *attacker, population, neighbours);
  }
  hits_.swap(recent_[now % recent_.size()]);
  hits_.clear();
}

void Combat::ResolveHit(const Hit& hit, Entity& attacker, Population& population,
                        Neighbours& neighbours) {
  const Strike& strike = *hit.strike;
  const uint32_t now = attacker.step();
  const uint32_t seen_step = now - std::min(hit.view_gap, now);
  const Box area = hit.AreaFor(attacker).Moved(attacker.body.feet);
  // A box covers all the way that it came in this step, so that a fast one skips nobody.
  const Vec2 back =
      hit.reach || attacker.placed_step == now ? Vec2{} : hit.from - attacker.body.feet;

  touched_.clear();
  const auto try_target = [&](Entity& target) {
    if (target.hp <= 0 || now < target.invulnerable_until) return;
    if (strike.who.is_group() && target.ref() == attacker.owner) return;
    const Pose pose = PoseOf(target, seen_step, now);
    const Box body = target.body.shape.Moved(pose.feet);
    const bool touches =
        hit.reach ? InReach(hit, attacker, pose.feet - area.Centre()) : Crosses(area, back, body);
    if (touches && pose.z < strike.height)
      touched_.emplace_back(LengthSquared(pose.feet - hit.from), target.slot);
  };
  if (strike.who.is_group()) {
    float moved = 0;
    for (uint32_t step = seen_step + 1; step <= now; ++step)
      moved += past_[step % past_.size()].travel;
    const Box swept = area.Including(area.low + back).Including(area.high + back);
    neighbours.ForEachNear(attacker, strike.who, swept.Grown({moved, moved}), try_target);
  } else if (Entity* target = population.Find(attacker, strike.who)) {
    try_target(*target);
  }
  std::ranges::sort(touched_);
  for (const auto& [distance, slot] : touched_) {
    Entity& target = population.At(slot);
    if (NoteStruck(attacker, hit, target, now)) Wound(hit, attacker, target);
  }
}

}  // namespace statecraft
