#include "server/world/combat.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace statecraft {
namespace {

bool InReach(const Hit& hit, const Entity& attacker, Vec2 gap) {
  const float distance = Length(gap);
  // The slack lets a half circle include what is straight above, and a whole one everything.
  return distance <= *hit.reach &&
         Dot(gap, attacker.heading) >= hit.strike->arc_cosine * distance - 1e-4F;
}

// Whether `box` overlaps `other` anywhere on its way along `travel`.
bool Crosses(const Box& box, Vec2 travel, const Box& other) {
  if (!box.Swept(travel).Overlaps(other)) return false;
  const Vec2 half = (box.Size() + other.Size()) * 0.5F;
  return std::abs(Cross(travel, other.Centre() - box.Centre())) <=
         std::abs(travel.x) * half.y + std::abs(travel.y) * half.x;
}

// Whether walls are between an attacker and all of a body that is in its hit's area.
bool Sheltered(const Hit& hit, const Entity& attacker, const Entity& target, const Box& body) {
  const Strike& strike = *hit.strike;
  // What touches the attacker's own body has nothing in between. So spikes in a floor hurt.
  const bool by_body = !hit.reach && !hit.slice && !strike.size && strike.offset == Vec2{};
  if (strike.through_walls || hit.ray || by_body || body.Overlaps(attacker.body.Bounds()))
    return false;
  const Walls& walls = attacker.walls();
  const Walls::Ignored both = {attacker.id, target.id};
  const Vec2 from = attacker.body.Centre();
  const Vec2 nearest = body.Grown({-0.02F, -0.02F}).Clamp(from);
  // One that is set into a wall, such as a nozzle, strikes out of it.
  return !walls.CanSee(from, nearest, both) && !walls.CanSee(from, body.Centre(), both) &&
         !walls.Overlaps(PointAt(from), kAloft, both);
}

Vec2 RayUpToWall(const Hit& hit, Vec2 ray, const Entity& attacker) {
  const Walls::Ignored own = {attacker.id, Walls::kNobody};
  const Vec2 start = hit.AreaFor(attacker).Centre() + attacker.body.feet;
  // An offset must not put a muzzle through a wall.
  if (!attacker.walls().CanSee(attacker.body.Centre(), start, own)) return {};
  return ray * attacker.walls().Cast(start, ray, own);
}

bool InOrder(const Struck& a, const Struck& b) {
  return a.strike != b.strike ? std::less()(a.strike, b.strike) : a.target.id < b.target.id;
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

double DamageTo(const Entity& target, const Hit& hit, Entity& attacker) {
  if (!hit.strike->damage_for_each) return hit.damage;
  const EntityRef sensed = std::exchange(attacker.target, target.ref());
  const double damage = (*hit.strike->damage_for_each)(attacker);
  attacker.target = sensed;
  return std::max(damage, 0.0);
}

void Wound(const Hit& hit, Entity& attacker, Entity& target, ScriptHost* scripts) {
  const uint32_t now = attacker.step();
  std::optional<double> damage = DamageTo(target, hit, attacker);
  if (scripts != nullptr) damage = scripts->OnHit(attacker, target, *damage);
  if (!damage) return;
  target.damage_taken =
      (target.hurt_step == now ? target.damage_taken : 0) - target.AddHp(-*damage);
  target.hurt_step = attacker.landed_hit_step = now;
  target.attacker = attacker.principal();
  if (hit.strike->invulnerable_steps > 0) {
    target.invulnerable_until = now + hit.strike->invulnerable_steps;
  }
  KnockBack(attacker, hit.strike->knockback, target, now);
  if (hit.strike->freeze_steps == 0) return;
  // Both have moved in this step already.
  attacker.Freeze(hit.strike->freeze_steps + 1);
  target.Freeze(hit.strike->freeze_steps + 1);
}

}  // namespace

Box Hit::AreaFor(const Entity& self) const {
  const Vec2 offset = Turned(strike->offset, self.heading, self.kind->mover.top_down);
  if (reach) return Box::Around(offset, {*reach, *reach});
  if (slice) return slice->Moved(offset);
  if (ray) return PointAt(self.body.shape.Centre() + offset);
  const Vec2 extent =
      strike->size ? TurnedSize(*strike->size, self.heading) : self.body.shape.Size();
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

void Combat::Resolve(Population& population, Neighbours& neighbours, ScriptHost* scripts,
                     uint32_t now) {
  std::vector<Hit>& hits = recent_[now % recent_.size()];
  if (std::exchange(resolved_step_, now) != now) hits.clear();
  const size_t first = hits.size();
  hits.append_range(hits_);
  hits_.clear();
  for (Hit& hit : std::span(hits).subspan(first)) {
    Entity* attacker = population.Find(hit.attacker);
    if (attacker == nullptr) continue;
    if (hit.ray && !hit.strike->through_walls) hit.ray = RayUpToWall(hit, *hit.ray, *attacker);
    FindTouched(hit, *attacker, population, neighbours);
    if (!touched_.empty()) StrikeTouched(hit, *attacker, population, scripts);
  }
}

void Combat::FindTouched(const Hit& hit, Entity& attacker, Population& population,
                         Neighbours& neighbours) {
  const Strike& strike = *hit.strike;
  const uint32_t now = attacker.step();
  const uint32_t seen_step = now - std::min(hit.view_gap, now);
  const Box area = hit.AreaFor(attacker).Moved(attacker.body.feet);
  // A box covers all the way that it came in this step, so that a fast one skips nobody.
  const Vec2 way = hit.ray.value_or(
      hit.reach || attacker.placed_step == now ? Vec2{} : hit.from - attacker.body.feet);

  touched_.clear();
  if (hit.ray == Vec2{}) return;
  const auto try_target = [&](Entity& target) {
    if (target.hp <= 0 || now < target.invulnerable_until) return;
    if (strike.who.is_group() && target.ref() == attacker.owner) return;
    const Pose pose = PoseOf(target, seen_step, now);
    const bool touches = hit.reach ? InReach(hit, attacker, pose.feet - area.Centre())
                                   : Crosses(area, way, target.TouchBox(pose.feet));
    const Box body = target.body.shape.Moved(pose.feet);
    if (!touches || pose.z >= strike.height || Sheltered(hit, attacker, target, body)) return;
    const Vec2 gap = hit.ray ? body.Clamp(area.Centre()) - area.Centre() : pose.feet - hit.from;
    touched_.emplace_back(LengthSquared(gap), target.slot);
  };
  if (strike.who.is_group()) {
    float moved = 0;
    for (uint32_t step = seen_step + 1; step <= now; ++step)
      moved += past_[step % past_.size()].travel;
    neighbours.ForEachNear(attacker, strike.who, area.Swept(way).Grown({moved, moved}), try_target);
  } else if (Entity* target = population.Find(attacker, strike.who)) {
    try_target(*target);
  }
}

// Wounds those that this swing has not hit already, nearest first, and as many as it may.
void Combat::StrikeTouched(const Hit& hit, Entity& attacker, Population& population,
                           ScriptHost* scripts) {
  const Strike& strike = *hit.strike;
  const uint32_t now = attacker.step();
  std::vector<Struck>& struck = attacker.struck;
  std::erase_if(struck, [&](const Struck& it) {
    if (now >= it.again_step) return true;
    // Those that have gone matter only to a count, so a lasting hazard forgets them.
    return it.strike == &strike &&
           (it.swing != hit.swing ||
            (strike.most_targets == 0 && population.Find(it.target) == nullptr));
  });
  const auto known = std::ssize(struck);
  size_t count = std::ranges::count(struck, &strike, &Struck::strike);
  std::ranges::sort(touched_);
  for (const auto& [distance, slot] : touched_) {
    if (strike.most_targets != 0 && count >= strike.most_targets) break;
    Entity& target = population.At(slot);
    const Struck note{&strike, hit.swing, target.ref(),
                      strike.every_steps > 0 ? now + strike.every_steps : UINT32_MAX};
    if (std::binary_search(struck.begin(), struck.begin() + known, note, InOrder)) continue;
    struck.push_back(note);
    ++count;
    Wound(hit, attacker, target, scripts);
  }
  std::ranges::sort(struck.begin() + known, struck.end(), InOrder);
  std::ranges::inplace_merge(struck, struck.begin() + known, InOrder);
}

}  // namespace statecraft
