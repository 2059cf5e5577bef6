#include "server/world/circles.h"

namespace statecraft {

float RadiusOf(Entity& self, size_t circle) {
  const Circle& it = self.kind->circles[circle];
  return it.radius.Within(self, 0, 1e5) + ((self.circles >> circle & 1) != 0 ? it.margin : 0);
}

namespace {

void SenseOwnCircles(Entity& self, Neighbours& neighbours) {
  const std::vector<Circle>& circles = self.kind->circles;
  const Vec2 feet = self.body.feet;
  std::array<float, kMostCircles> radii;
  unsigned inside = 0;
  EntityRef target;
  float nearest_squared = INFINITY;
  // Neighbouring circles that look for the same group share one search.
  for (size_t first = 0, end = 0; first < circles.size(); first = end) {
    const Who who = circles[first].who;
    float widest = 0;
    for (; end < circles.size() && circles[end].who == who; ++end) {
      radii[end] = RadiusOf(self, end);
      widest = std::max(widest, radii[end]);
    }
    neighbours.ForEachAt(self, who, Box::Around(feet, {widest, widest}), [&](const Entity& other) {
      const float squared = LengthSquared(other.body.feet - feet);
      std::optional<bool> in_sight;
      for (size_t i = first; i < end; ++i) {
        const bool nearer = circles[i].gives_target && squared < nearest_squared;
        if (squared > radii[i] * radii[i]) continue;
        // Once a circle has somebody, only a nearer target is news.
        if (!nearer && (inside >> i & 1) != 0) continue;
        if (circles[i].allied && *circles[i].allied != (other.team == self.team)) continue;
        if (circles[i].needs_sight) {
          if (!in_sight)
            in_sight =
                self.walls().CanSee(self.body.Centre(), other.body.Centre(), {self.id, other.id});
          if (!*in_sight) continue;
        }
        inside |= 1U << i;
        if (!nearer) continue;
        nearest_squared = squared;
        target = other.ref();
      }
    });
  }
  self.circles = inside;
  self.target = target;
  self.target_distance = target.id != 0 ? std::sqrt(nearest_squared) : kNoTargetDistance;
}

}  // namespace

uint32_t SenseCircles(Population& population, Neighbours& neighbours, uint32_t first) {
  const std::span<const uint32_t> slots = population.present();
  const size_t split = std::ranges::lower_bound(slots, first) - slots.begin();
  std::optional<uint32_t> refused;
  for (const std::span<const uint32_t> part : {slots.subspan(split), slots.first(split)}) {
    for (const uint32_t slot : part) {
      Entity& entity = population.At(slot);
      if (entity.kind->circles.empty()) continue;
      if (neighbours.Allows(entity)) {
        SenseOwnCircles(entity, neighbours);
      } else if (!refused) {
        refused = slot;
      }
    }
  }
  return refused.value_or(0);
}

}  // namespace statecraft
