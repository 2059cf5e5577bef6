#include "server/world/combat.h"

#include "server/world/room.h"

namespace statecraft {
namespace {

constexpr size_t kMostStruck = 1024;

// In a side view, facing left mirrors; from above, facing turns.
Vec2 Oriented(Vec2 offset, const Entity& attacker) {
  return attacker.kind->mover.top_down ? Rotate(offset, attacker.heading)
                                       : Vec2{offset.x * attacker.heading.x, offset.y};
}

bool InReach(const Hit& hit, const Entity& attacker, Vec2 gap) {
  const float distance = Length(gap);
  // The slack lets a half circle include what is straight above, and a whole one everything.
  return distance <= *hit.reach &&
         Dot(gap, attacker.heading) >= hit.strike->arc_cosine * distance - 1e-4F;
}

// False if this swing has hit the target already.
bool NoteStruck(Entity& attacker, const Hit& hit, const Entity& target, uint32_t now) {
  std::erase_if(attacker.struck, [&](const Struck& struck) {
    return now >= struck.again_step || (struck.strike == hit.strike && struck.swing != hit.swing);
  });
  const bool known = std::ranges::any_of(attacker.struck, [&](const Struck& struck) {
    return struck.strike == hit.strike && struck.target == target.id;
  });
  if (known || attacker.struck.size() == kMostStruck) return false;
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

void Wound(Room& room, const Hit& hit, Entity& attacker, Entity& target) {
  const uint32_t now = room.step();
  target.damage_taken =
      (target.hurt_step == now ? target.damage_taken : 0) + std::min(hit.damage, target.hp);
  target.hp = std::max(0, target.hp - hit.damage);
  target.hurt_step = attacker.landed_hit_step = now;
  const bool tool = attacker.kind->max_hp == 0 && attacker.owner.id != 0;
  target.attacker = tool ? attacker.owner : attacker.ref();
  if (hit.strike->invulnerable_steps > 0) {
    target.invulnerable_until = now + hit.strike->invulnerable_steps;
  }
  KnockBack(attacker, hit.strike->knockback, target, now);
}

}  // namespace

Box Strike::BoxFor(const Entity& attacker) const {
  Vec2 extent = size.value_or(attacker.body.shape.Size());
  if (size && std::abs(attacker.heading.y) > std::abs(attacker.heading.x) + 0.01F) {
    std::swap(extent.x, extent.y);
  }
  return Box::Around(attacker.body.Centre() + Oriented(offset, attacker), extent * 0.5F);
}

void Combat::Remember(const Room& room) {
  if (!remembering_) return;
  if (first_step_ == 0) first_step_ = room.step();
  const Moment& before = past_[(room.step() - 1) % past_.size()];
  Moment& moment = past_[room.step() % past_.size()];
  moment.poses.resize(room.entities().size());
  moment.travel = 0;
  for (const uint32_t slot : room.present()) {
    const Entity& entity = room.entities()[slot];
    moment.poses[slot] = {entity.body.feet, entity.body.z};
    if (entity.placed_step + 1 >= room.step() || slot >= before.poses.size()) continue;
    const Vec2 moved = entity.body.feet - before.poses[slot].feet;
    moment.travel = std::max({moment.travel, std::abs(moved.x), std::abs(moved.y)});
  }
}

Combat::Pose Combat::PoseOf(const Entity& entity, uint32_t step, uint32_t now) const {
  // Never back across a teleport, a respawn or the entity's birth.
  step = std::max({step, entity.placed_step + 1, first_step_});
  if (step >= now) return {entity.body.feet, entity.body.z};
  return past_[step % past_.size()].poses[entity.slot];
}

void Combat::Resolve(Room& room) {
  for (const Hit& hit : hits_) {
    if (Entity* attacker = room.Find(hit.attacker)) ResolveHit(room, hit, *attacker);
  }
  hits_.clear();
}

void Combat::ResolveHit(Room& room, const Hit& hit, Entity& attacker) {
  const Strike& strike = *hit.strike;
  const uint32_t now = room.step();
  const uint32_t gap = attacker.player == kNoPlayer ? 0 : room.player(attacker.player).view_gap;
  const uint32_t seen_step = now - std::min(gap, now);
  const Vec2 origin = attacker.body.feet + Oriented(strike.offset, attacker);
  const Box area =
      hit.reach ? Box::Around(origin, {*hit.reach, *hit.reach}) : strike.BoxFor(attacker);

  const auto try_target = [&](Entity& target) {
    if (target.hp <= 0 || now < target.invulnerable_until) return;
    if (strike.who.is_group() && target.ref() == attacker.owner) return;
    const Pose pose = PoseOf(target, seen_step, now);
    const bool touches = hit.reach ? InReach(hit, attacker, pose.feet - origin)
                                   : area.Overlaps(target.body.shape.Moved(pose.feet));
    if (touches && pose.z < strike.height && NoteStruck(attacker, hit, target, now)) {
      Wound(room, hit, attacker, target);
    }
  };
  if (!strike.who.is_group()) {
    if (Entity* target = room.Find(attacker, strike.who)) try_target(*target);
    return;
  }
  float moved = 0;
  for (uint32_t step = seen_step + 1; step <= now; ++step)
    moved += past_[step % past_.size()].travel;
  room.neighbours().ForEachNear(attacker, strike.who, area.Grown({moved, moved}), try_target);
}

}  // namespace statecraft
