#include "shared/collision/brush.h"

namespace statecraft {

float Brush::Plane::Skin() const { return kSkin * (std::abs(normal.x) + std::abs(normal.y)); }

float Brush::Plane::Gap(const Box& box) const {
  const Vec2 corner{normal.x > 0 ? box.low.x + kSkin : box.high.x - kSkin,
                    normal.y > 0 ? box.low.y + kSkin : box.high.y - kSkin};
  return Dot(normal, corner - point);
}

template <typename Holds>
bool Brush::AllPlanes(Holds holds) const {
  return holds(Plane{{0, 1}, bounds.high}) && holds(Plane{{0, -1}, bounds.low}) &&
         holds(Plane{{1, 0}, bounds.high}) && holds(Plane{{-1, 0}, bounds.low}) &&
         std::ranges::all_of(slants(), holds);
}

Brush::Brush(std::span<const Vec2> outline, Solid::Type solid_type, float solid_height)
    : bounds(BoundsOf(outline)),
      height(solid_type == Solid::Type::kWall ? solid_height : kAloft),
      type(solid_type) {
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec2 side = Unit(outline[(i + 1) % outline.size()] - outline[i]);
    if (side.x != 0 && side.y != 0) slants_[slant_count_++] = {{side.y, -side.x}, outline[i]};
  }
}

bool Brush::Overlaps(const Box& box) const {
  return AllPlanes([&](const Plane& plane) { return plane.Gap(box) <= 0; });
}

// Clips the travel against each plane: the box is inside from the last entry to the first exit.
void Brush::Sweep(const Box& box, Vec2 travel, float z, std::optional<Contact>& first) const {
  if (z >= height) return;
  Contact contact{-std::numeric_limits<float>::infinity(), {}, this};
  float leaves = 1;
  const bool crosses = AllPlanes([&](const Plane& plane) {
    const float gap = plane.Gap(box);
    const float approach = -Dot(plane.normal, travel);
    if (gap <= 0) {
      if (approach < 0) leaves = std::min(leaves, gap / approach);
      return true;
    }
    if (approach <= 1e-6F || gap - approach >= plane.Skin()) return false;
    if (const float enters = (gap - plane.Skin()) / approach; enters > contact.fraction) {
      contact.fraction = enters;
      contact.normal = plane.normal;
    }
    return true;
  });
  if (!crosses || contact.normal == Vec2{} || contact.fraction >= leaves) return;
  if (type != Solid::Type::kWall && !IsGround(contact.normal)) return;
  if (!first || contact.fraction < first->fraction) first = contact;
}

Vec2 Brush::WayOut(const Box& box) const {
  Vec2 normal;
  float least_worn = std::numeric_limits<float>::infinity();
  const bool close = AllPlanes([&](const Plane& plane) {
    const float worn = plane.Skin() - plane.Gap(box);
    if (worn < least_worn) normal = plane.normal;
    least_worn = std::min(least_worn, worn);
    return worn > plane.Skin() / 2;
  });
  return close ? normal * least_worn : Vec2{};
}

}  // namespace statecraft
