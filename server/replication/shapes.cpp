#include "server/replication/shapes.h"

#include "server/world/circles.h"
#include "shared/base/text.h"
#include "shared/character/feeling.h"
#include "shared/collision/probes.h"

namespace statecraft {
namespace {

using Type = Shape::Type;

// More than a datagram has room for.
constexpr size_t kMostEntities = 64;

void AddHits(Simulation& room, const Entity& entity, std::vector<Shape>& shapes) {
  const size_t first = shapes.size();
  for (const std::vector<Hit>& hits : room.combat().recent()) {
    for (const Hit& hit : hits) {
      if (hit.attacker != entity.ref()) continue;
      const Box area = hit.AreaFor(entity);
      Shape shape{Type::kHitBox, entity.id, {area.low.x, area.low.y, area.high.x, area.high.y}};
      const Vec2 centre = area.Centre();
      if (hit.reach)
        shape = {Type::kHitArc,
                 entity.id,
                 {centre.x, centre.y, *hit.reach, std::acos(hit.strike->arc_cosine)}};
      if (hit.ray)
        shape = {Type::kBlockedProbe,
                 entity.id,
                 {centre.x, centre.y, centre.x + hit.ray->x, centre.y + hit.ray->y}};
      if (shapes.size() == first || shapes.back().numbers != shape.numbers) shapes.push_back(shape);
    }
  }
}

void AddProbes(const Entity& entity, std::vector<Shape>& shapes) {
  const Terrain terrain = entity.Surroundings();
  const float side = entity.heading.x;
  const float x = side * (entity.body.shape.high.x + kProbeAhead);
  const float y = entity.body.shape.Centre().y;
  const auto type = [](bool blocked) { return blocked ? Type::kBlockedProbe : Type::kProbe; };
  shapes.push_back({type(WallAhead(entity.body, entity.kind->mover, terrain, entity.heading)),
                    entity.id,
                    {0, y, x, y}});
  shapes.push_back(
      {type(LedgeAhead(entity.body, terrain, side)), entity.id, {x, 0, x, -kProbeDown}});
}

// A ray is a line, and a box its two diagonals.
void AddOwnProbes(const Entity& entity, std::vector<Shape>& shapes) {
  for (const Probe& probe : entity.kind->probes) {
    const Type type =
        DistanceToWall(entity, probe) == kNoWallDistance ? Type::kProbe : Type::kBlockedProbe;
    const auto line = [&](Vec2 a, Vec2 b) {
      shapes.push_back({type, entity.id, {a.x, a.y, b.x, b.y}});
    };
    const auto [box, travel] = PlaceProbe(entity, probe);
    if (probe.ray) {
      line(box.Centre(), box.Centre() + travel);
    } else {
      line(box.low, box.high);
      line({box.low.x, box.high.y}, {box.high.x, box.low.y});
    }
  }
}

}  // namespace

std::vector<Shape> ShapesOf(Simulation& room, std::span<const uint32_t> slots, Vec2 eye) {
  std::vector<uint32_t> nearest(std::min(slots.size(), kMostEntities));
  const auto distance = [&](uint32_t slot) {
    return LengthSquared(room.entities()[slot].body.feet - eye);
  };
  std::ranges::partial_sort_copy(slots, nearest, {}, distance, distance);
  std::vector<Shape> shapes;
  for (const uint32_t slot : nearest) {
    Entity& entity = *room.Find(room.entities()[slot].ref());
    AddHits(room, entity, shapes);
    if (entity.dead()) continue;
    for (size_t i = 0; i < entity.kind->circles.size(); ++i) {
      const bool attacks = Fold(entity.kind->circles[i].name).starts_with("attack");
      shapes.push_back(
          {attacks ? Type::kAttackCircle : Type::kSenseCircle, entity.id, {RadiusOf(entity, i)}});
    }
    if (entity.kind->uses_probes) AddProbes(entity, shapes);
    AddOwnProbes(entity, shapes);
  }
  return shapes;
}

}  // namespace statecraft
