#pragma once

#include <array>

#include "client/core/scene.h"

namespace statecraft {

/// An entity's feet on the ground, and as they are drawn, raised by its height.
inline Vec2 GroundOf(const EntityPose& pose) {
  return {static_cast<float>(pose.body.feet[0]), static_cast<float>(pose.body.feet[1])};
}
inline Vec2 FeetOf(const EntityPose& pose) {
  return GroundOf(pose) + Vec2{0, static_cast<float>(pose.body.feet[2])};
}

inline Vec2 CentreOf(const EntityPose& pose) {
  return FeetOf(pose) + Vec2{0, pose.entity->kind->gravity.top_down ? 0 : pose.body.size.y / 2};
}

/// The corners of its body, turned by its angle.
inline std::array<Vec2, 4> CornersOf(const EntityPose& pose) {
  const Vec2 half = pose.body.size * 0.5F;
  std::array<Vec2, 4> corners = {{-half, {half.x, -half.y}, half, {-half.x, half.y}}};
  for (Vec2& corner : corners) corner = CentreOf(pose) + Rotate(corner, FromAngle(pose.body.angle));
  return corners;
}

}  // namespace statecraft
