#include "client/display/markings.h"

#include <algorithm>
#include <numbers>

#include "client/display/placement.h"

namespace statecraft {

namespace {

constexpr Colour kSense = 0xFFE028DC;
constexpr Colour kDanger = 0xFF3232FF;
constexpr Colour kHit = 0xFF3CDCFF;
constexpr Colour kProbe = 0x3CFFFFFF;

void AddArc(std::vector<Vec2>& corners, Vec2 centre, float radius, float middle, float half) {
  constexpr int kSides = 48;
  for (int i = 0; i <= kSides; ++i)
    corners.push_back(
        centre + FromAngle(middle + half * static_cast<float>(2 * i - kSides) / kSides) * radius);
}

void AddShape(const Shape& shape, const EntityPose& pose, DrawList& list) {
  const auto [a, b, c, d] = shape.numbers;
  const Vec2 from = GroundOf(pose) + Vec2{a, b};
  const Vec2 to = GroundOf(pose) + Vec2{c, d};
  std::vector<Vec2> corners;
  const auto add = [&](Colour colour, float width) {
    list.lines.push_back(list.PathOf(corners, colour, width, corners.size() > 2));
  };
  switch (shape.type) {
    case Shape::Type::kSenseCircle:
    case Shape::Type::kAttackCircle:
      AddArc(corners, GroundOf(pose), a, 0, std::numbers::pi_v<float>);
      return add(shape.type == Shape::Type::kSenseCircle ? kSense : kDanger, 1.5F);
    case Shape::Type::kHitBox:
      corners = {from, {to.x, from.y}, to, {from.x, to.y}};
      add(WithOpacity(kHit, 0.27F), 0);
      return add(kHit, 2);
    case Shape::Type::kHitArc:
      if (d < 3) corners.push_back(from);
      AddArc(corners, from, c, AngleOfFacing(pose.body.facing), d);
      return add(kHit, 2);
    case Shape::Type::kProbe:
    case Shape::Type::kBlockedProbe:
      corners = {from, to};
      return add(shape.type == Shape::Type::kProbe ? kProbe : kDanger, 3);
  }
}

}  // namespace

float HealthShare(const EntityPose& pose) {
  return std::clamp(static_cast<float>(pose.hp) / static_cast<float>(pose.max_hp), 0.0F, 1.0F);
}

void Markings::AddNameplates(std::span<const EntityPose> poses) const {
  for (const EntityPose& pose : poses) {
    const RemoteEntity& entity = *pose.entity;
    if (!view.Grown({2, 2}).Contains(FeetOf(pose))) continue;
    const Vec2 head = art.AboveHead(pose);
    if (pose.hp > 0 && pose.hp < pose.max_hp) {
      const float width = std::clamp(pose.body.size.x, 0.8F, 3.0F);
      Box bar = Box::Around(head + Vec2{0, 3 * point}, {width / 2, 2 * point});
      list.AddRectangle(bar.Grown({point, point}), WithOpacity(kInk, 0.9F));
      bar.high.x = bar.low.x + width * HealthShare(pose);
      list.AddRectangle(bar, entity.name.empty() ? 0xF0435AFF : 0x6EDC6EFF);
    }
    if (!entity.name.empty())
      list.labels.push_back(
          {head + Vec2{0, 7 * point}, entity.name,
           TeamColour(client.catalog(), pose).value_or(entity.own ? kGold : kWhite)});
  }
}

void Markings::AddOverlay(std::span<const EntityPose> poses, OverlayParts parts) const {
  if (!parts.states && !parts.ranges && !parts.bodies) return;
  if (parts.bodies) art.ListSolids(view, false, list);
  for (const EntityPose& pose : poses) {
    if (!view.Grown({12, 12}).Contains(FeetOf(pose))) continue;
    if (parts.bodies) list.lines.push_back(list.PathOf(CornersOf(pose), 0x78FF78FF, 1, true));
    const RemoteEntity* own = pose.entity->own ? client.replica().own() : nullptr;
    if (parts.bodies && own != nullptr && client.prediction().active) {
      // Where the newest snapshot has it.
      const EntityPose truth{.entity = pose.entity, .body = BodyAt(*own, client.replica().step())};
      list.lines.push_back(list.PathOf(CornersOf(truth), kWhite, 1, true));
    }
    // The snapshot that covers the step being drawn.
    for (const Shape& shape : client.shapes().At(static_cast<uint32_t>(pose.step) + 1)) {
      if (parts.ranges && shape.entity == pose.entity->id) AddShape(shape, pose, list);
    }
    if (!parts.states || !view.Grown({2, 2}).Contains(FeetOf(pose))) continue;
    std::string text = pose.layer.state->name;
    for (size_t layer = 1; layer < pose.entity->layers.size(); ++layer)
      text += " + " + LayerAt(*pose.entity, layer, pose.step).state->name;
    list.labels.push_back(
        {art.AboveHead(pose) + Vec2{0, (pose.entity->name.empty() ? 7.0F : 23.0F) * point},
         std::move(text), kProbe});
  }
}

}  // namespace statecraft
