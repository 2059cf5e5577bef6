#include "shared/collision/growth.h"

namespace statecraft {

namespace {

float FreeLength(const Box& box, Vec2 way, float most, const Terrain& terrain, float z) {
  const std::optional<Contact> contact = terrain.Sweep(box, way * most, z);
  return contact ? most * std::max(contact->fraction, 0.0F) : most;
}

// Stretches `box` along one axis to the length of `wanted`, and as near to its place as it can.
bool Stretch(Box& box, const Box& wanted, Vec2 way, const Terrain& terrain, float z) {
  const float more = Dot(way, wanted.Size() - box.Size());
  if (more <= 0) return true;
  const float behind = FreeLength(box, -way, more, terrain, z);
  const float ahead = FreeLength(box, way, more, terrain, z);
  if (behind + ahead < more - kSkin / 2) return false;
  const float back = std::min(std::max(Dot(way, box.low - wanted.low), more - ahead), behind);
  box = {box.low - way * back, box.high + way * (more - back)};
  return true;
}

}  // namespace

std::optional<Vec2> RoomToGrow(const Mover& mover, const Box& shape, const Terrain& terrain,
                               float z) {
  const Box wanted = shape.Moved(mover.feet);
  const Box now = mover.Bounds();
  const Box common{now.Clamp(wanted.low), now.Clamp(wanted.high)};
  // Between two slopes, a wider body fits only higher up.
  const float wider = std::max(wanted.Size().x - common.Size().x, 0.0F);
  for (const float lift : {0.0F, wider / 2 * kSteepestSlope}) {
    Box box = common.Moved({0, FreeLength(common, {0, 1}, lift, terrain, z)});
    if (!Stretch(box, wanted, {1, 0}, terrain, z) || !Stretch(box, wanted, {0, 1}, terrain, z))
      continue;
    // Rounding alone must not move it.
    const Vec2 shift = box.low - wanted.low;
    return Length(shift) < kSkin / 4 ? mover.feet : mover.feet + shift;
  }
  return std::nullopt;
}

}  // namespace statecraft
