#include "shared/character/feeling.h"

namespace statecraft {

PlacedProbe PlaceProbe(const Character& self, const Probe& probe) {
  const bool top_down = self.definition->mover.top_down;
  const Vec2 centre = self.body.shape.Centre() + Turned(probe.offset, self.heading, top_down);
  const Vec2 travel = Turned(probe.ray.value_or(Vec2{}), self.heading, top_down);
  if (probe.size)
    return {Box::Around(centre, TurnedSize(*probe.size, self.heading) * 0.5F), travel};
  return {probe.ray ? PointAt(centre) : Box::Around(centre, self.body.shape.Size() * 0.5F), travel};
}

float DistanceToWall(const Character& self, const Probe& probe) {
  const auto [shape, travel] = PlaceProbe(self, probe);
  const Box box = shape.Moved(self.body.feet);
  const float z = AltitudeOf(self.definition->mover, self.body.z);
  const Walls::Ignored own = {self.id, Walls::kNobody};
  if (self.walls().Overlaps(box, z, own)) return 0;
  const std::optional<Contact> contact = self.walls().Sweep(box, travel, z, own);
  if (!contact) return kNoWallDistance;
  // A line is swept as a small box, which stops that much short.
  return Length(travel) * std::max(contact->fraction, 0.0F) + (probe.size ? 0 : 2 * kSkin);
}

}  // namespace statecraft
