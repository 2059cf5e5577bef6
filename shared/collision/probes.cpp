#include "shared/collision/probes.h"

namespace statecraft {
namespace {

Box Column(float x, float bottom, float top) {
  return {{x - 2 * kSkin, bottom}, {x + 2 * kSkin, top}};
}

// Whether the ground goes on down a slope or stairs, from under the body to `reach` from its feet.
bool GroundDescends(const Mover& mover, const Terrain& terrain, float side, float reach) {
  const float rear = -mover.shape.high.x + 4 * kSkin;
  const int strides = std::min(static_cast<int>((reach - rear) / 0.2F) + 1, 64);
  float y = mover.feet.y;
  bool found = false;
  for (int stride = 0; stride <= strides; ++stride) {
    const float x =
        std::lerp(rear, reach, static_cast<float>(stride) / static_cast<float>(strides));
    const Box foot = Column(mover.feet.x + side * x, y, y + 4 * kSkin);
    const std::optional<Contact> ground = terrain.Sweep(foot, {0, -kProbeDown}, 0);
    if (ground ? !IsGround(ground->normal) : found) return false;
    if (ground) y -= kProbeDown * ground->fraction;
    found = found || ground;
  }
  return found;
}

}  // namespace

bool WallAhead(const Mover& mover, const MoverDefinition& definition, const Terrain& terrain,
               Vec2 direction, float ahead) {
  const Vec2 travel = direction * ahead;
  if (mover.clear.Contains(mover.feet + travel)) return false;
  const bool strides = !definition.top_down && definition.type == MoverDefinition::Type::kWalking;
  Box body = mover.Bounds();
  if (strides) body.low.y += std::min(definition.step_height, body.Size().y / 2);
  const std::optional<Contact> contact =
      terrain.Sweep(body, travel, AltitudeOf(definition, mover.z));
  return contact && !(strides && IsGround(contact->normal));
}

bool LedgeAhead(const Mover& mover, const Terrain& terrain, float side, float ahead) {
  if (!mover.grounded) return false;
  const float reach = mover.shape.high.x + ahead;
  // On the way down a slope, the body stands on its rear corner, well above the ground ahead.
  const float drop =
      kProbeDown + std::max(0.0F, -mover.slope * side) * (reach + mover.shape.high.x);
  const Box foot = Column(mover.feet.x + side * reach, mover.feet.y, mover.feet.y + 4 * kSkin);
  if (terrain.Sweep(foot, {0, -drop}, 0) || terrain.level.Overlaps(foot, 0)) return false;
  const bool uphill = mover.slope * side > 0;
  if (uphill && terrain.Sweep(foot.Moved({0, 2 * reach}), {0, -2 * reach}, 0)) return false;
  return !GroundDescends(mover, terrain, side, reach);
}

bool BlockedAhead(Mover& mover, const MoverDefinition& definition, const Terrain& terrain,
                  float side) {
  const float x = mover.feet.x + side * (mover.shape.high.x + kProbeAhead);
  if (x > mover.ground_left && x < mover.ground_right &&
      mover.clear.Contains({mover.feet.x + side * kProbeAhead, mover.feet.y})) {
    return false;
  }
  if (x != mover.probed_x) {
    mover.probed_x = x;
    mover.probed_blocked =
        LedgeAhead(mover, terrain, side) || WallAhead(mover, definition, terrain, {side, 0});
  }
  return mover.probed_blocked;
}

bool OnLadder(const Mover& mover, const Level& level) {
  return level.Overlaps(Column(mover.feet.x, mover.feet.y, mover.Centre().y), 0,
                        Solid::Type::kLadder);
}

bool OverLadder(const Mover& mover, const Level& level) {
  return level.Overlaps(Column(mover.feet.x, mover.feet.y - kProbeAhead, mover.feet.y), 0,
                        Solid::Type::kLadder);
}

}  // namespace statecraft
