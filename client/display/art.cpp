#include "client/display/art.h"

#include <numbers>
#include <ranges>
#include <tuple>
#include <utility>

#include "client/display/placement.h"
#include "shared/base/cell.h"

namespace statecraft {

Art::Art(const Client& client)
    : catalog_(client.catalog()), scenery_(DecodeScenery(catalog_, client.assets())) {
  // Tiles that reach further than this from their cells are cut off at the window's edge.
  constexpr float kLongestTileReach = 32;
  for (const Scenery::Picture& tile : scenery_.tiles) {
    has_tile_art_ = has_tile_art_ || tile.image != 0;
    tile_reach_ = std::min(std::max({tile_reach_, tile.place.high.x, tile.place.high.y,
                                     -tile.place.low.x, -tile.place.low.y}),
                           kLongestTileReach);
  }
}

Vec2 Art::AboveHead(const EntityPose& pose) const {
  constexpr float kGap = 0.25F;
  const RemoteEntity& entity = *pose.entity;
  if (!catalog_.top_down) return FeetOf(pose) + Vec2{0, pose.body.size.y + kGap};
  // From above, the body is only a footprint. The art's canvas usually has some air at its top.
  const Scenery::Sprites& sprites = scenery_.sprites[entity.kind - catalog_.kinds.data()];
  const float top =
      sprites.frames.empty() ? pose.body.size.y / 2 : sprites.frames[0].place.high.y * 0.68F;
  return FeetOf(pose) + Vec2{0, top + kGap};
}

void Art::List(const Box& view, std::span<EntityPose> poses, double seconds, DrawList& list) {
  list_ = &list;
  view_ = view;
  now_ms_ = static_cast<uint64_t>(seconds * 1000);
  list.background = scenery_.background << 8 | 0xFF;
  if (!has_tile_art_) ListSolids(view, true, list);
  for (const Scenery::Layer& layer : scenery_.layers) {
    if (!layer.front) AddLayer(layer);
  }
  std::ranges::sort(poses, {}, [&](const EntityPose& it) {
    return std::tuple(catalog_.top_down ? -it.body.feet[1] : 0, it.entity->kind->max_hp > 0,
                      it.entity->own, it.entity->id);
  });
  if (catalog_.top_down) {
    for (const EntityPose& pose : poses) AddShadow(pose);
  }
  for (const EntityPose& pose : poses) AddEntity(pose);
  for (const Scenery::Layer& layer : scenery_.layers) {
    if (layer.front) AddLayer(layer);
  }
}

void Art::Add(const Scenery::Picture& picture, const Placement& place) {
  const float radius =
      place.angle == 0 ? 0 : Length(place.box.Size()) + Length(place.pivot - place.box.low);
  if (picture.image == 0 || !view_.Overlaps(place.box.Grown({radius, radius}))) return;
  DrawList::Sprite sprite{.picture = &picture,
                          .centre = place.box.Centre(),
                          .size = place.box.Size(),
                          .angle = place.angle,
                          .colour = WithOpacity(kWhite, place.opacity)};
  if (place.angle != 0)
    sprite.centre = place.pivot + Rotate(sprite.centre - place.pivot, FromAngle(place.angle));
  bool across = (place.flips & Cell::kFlipAcross) != 0;
  bool up_down = (place.flips & Cell::kFlipUpDown) != 0;
  if ((place.flips & Cell::kFlipDiagonal) != 0) {
    // Swapping the axes is a flip and then a quarter turn, which swaps the other two flips too.
    std::swap(sprite.size.x, sprite.size.y);
    sprite.angle -= std::numbers::pi_v<float> / 2;
    std::tie(across, up_down) = std::pair(up_down, !across);
  }
  sprite.size = {across ? -sprite.size.x : sprite.size.x, up_down ? -sprite.size.y : sprite.size.y};
  list_->sprites.push_back(sprite);
}

const Scenery::Picture& Art::TileAt(uint32_t cell) const {
  const Scenery::Picture& tile = scenery_.tiles[Cell::IndexOf(cell)];
  uint64_t period = 0;
  for (const Scenery::Picture::Frame& frame : tile.animation) period += frame.ms;
  if (period == 0) return tile;
  auto frame = tile.animation.begin();
  for (uint64_t left = now_ms_ % period; left >= frame->ms; ++frame) left -= frame->ms;
  return scenery_.tiles[frame->tile];
}

void Art::AddLayer(const Scenery::Layer& layer) {
  const Vec2 offset = layer.offset;
  const Box view = view_.Moved(-offset).Grown({tile_reach_, tile_reach_});
  const Box map{{}, {std::floor(catalog_.map_size.x), std::floor(catalog_.map_size.y)}};
  const Vec2 low = map.Clamp(view.low);
  const Vec2 high = map.Clamp(view.high);
  const auto width = static_cast<int>(map.high.x);
  const auto height = static_cast<int>(map.high.y);
  for (int y = static_cast<int>(high.y); y-- > static_cast<int>(low.y) && !layer.cells.empty();) {
    for (auto x = static_cast<int>(low.x); x < static_cast<int>(high.x); ++x) {
      const uint32_t cell = layer.cells[(height - 1 - y) * width + x];
      if (cell == 0) continue;
      const Scenery::Picture& tile = TileAt(cell);
      Box box = tile.place.Moved(offset + Vec2{static_cast<float>(x), static_cast<float>(y)});
      box.high = box.low + Cell::SizeOf(cell, box.Size());
      Add(tile, {.box = box, .flips = Cell::FlipsOf(cell), .opacity = layer.opacity});
    }
  }
  for (const auto& [cell, corner, across, up] : layer.props) {
    Add(TileAt(cell), {{corner, corner + Vec2{Length(across), Length(up)}},
                       std::atan2(across.y, across.x),
                       corner,
                       Cell::FlipsOf(cell),
                       layer.opacity});
  }
}

void Art::AddShadow(const EntityPose& pose) {
  const Vec2 size = pose.body.size * (1.24F / (1 + static_cast<float>(pose.body.feet[2]) * 0.3F));
  const Vec2 centre = GroundOf(pose) - Vec2{0, pose.body.size.y * 0.35F};
  if (pose.hp <= 0 || !view_.Overlaps(Box::Around(centre, size))) return;
  list_->sprites.push_back(
      {DrawList::Sprite::Form::kEllipse, nullptr, centre, {size.x, size.y / 2}, 0, 0x0A08145A});
}

void Art::AddEntity(const EntityPose& pose) {
  const RemoteEntity& entity = *pose.entity;
  const Catalog::Kind& kind = *entity.kind;
  const Scenery::Sprites& sprites = scenery_.sprites[&kind - catalog_.kinds.data()];
  if (sprites.clips.empty()) {
    // In a game with art, a kind with nothing to show is an area, such as a hazard.
    if (catalog_.images == 0 || kind.max_hp > 0 || kind.solid || !kind.clips.empty()) AddBox(pose);
    return;
  }
  // A platform or a crate that the map has resized shows that size.
  const Vec2 scale = kind.solid && kind.size.x * kind.size.y > 0
                         ? Vec2{entity.size.x / kind.size.x, entity.size.y / kind.size.y}
                         : Vec2{1, 1};
  for (size_t index = 0; index < entity.layers.size(); ++index) {
    const LayerPose layer = index == 0 ? pose.layer : LayerAt(entity, index, pose.step);
    for (const ClipPose& clip : std::views::reverse(layer.clips())) {
      const auto& frames = sprites.clips[clip.clip - kind.clips.data()];
      if (frames.empty()) {
        if (index == 0) AddBox(pose);
        continue;
      }
      const Scenery::Picture& picture = sprites.frames[frames[clip.frame]];
      const float side = clip.mirrored ? -scale.x : scale.x;
      const Box box = Box::Spanning({picture.place.low.x * side, picture.place.low.y * scale.y},
                                    {picture.place.high.x * side, picture.place.high.y * scale.y});
      // The heavier clip is opaque, so that the background never shows through a blend.
      Add(picture, {box.Moved(FeetOf(pose)), pose.body.angle, CentreOf(pose),
                    clip.mirrored ? Cell::kFlipAcross : 0, std::min(1.0F, 2 * clip.weight)});
    }
  }
}

void Art::AddBox(const EntityPose& pose) {
  using Form = DrawList::Sprite::Form;
  constexpr float kEdge = 0.06F;
  const RemoteEntity& entity = *pose.entity;
  const Vec2 centre = CentreOf(pose);
  if (const float reach = Length(pose.body.size);
      !view_.Overlaps(Box::Around(centre, {reach, reach})))
    return;
  const float opacity = entity.kind->max_hp > 0 && pose.hp <= 0 ? 0.3F : 0.95F;
  const Colour colour =
      TeamColour(catalog_, pose).value_or(KindColour(entity.kind - catalog_.kinds.data()));
  std::vector<DrawList::Sprite>& sprites = list_->sprites;
  sprites.push_back({Form::kRectangle, nullptr, centre, pose.body.size + Vec2{kEdge, kEdge},
                     pose.body.angle, WithOpacity(kInk, opacity)});
  sprites.push_back({Form::kRectangle, nullptr, centre, pose.body.size, pose.body.angle,
                     WithOpacity(colour, opacity)});
  if (entity.kind->max_hp == 0) return;
  const Vec2 eye = centre + FromAngle(AngleOfFacing(pose.body.facing)) * (pose.body.size.x * 0.3F);
  sprites.push_back({Form::kEllipse, nullptr, eye, {0.16F, 0.16F}, 0, kInk});
}

void Art::ListSolids(const Box& view, bool as_ground, DrawList& list) const {
  // By Scenery::Outline::Type.
  constexpr std::array<Colour, 4> kColours = {0x7887AFFF, 0x46D278FF, 0xEBB43CFF, 0xB4BEDCFF};
  for (const Scenery::Outline& solid : scenery_.solids) {
    if (!view.Overlaps(BoundsOf(solid.corners).Grown({1, 1}))) continue;
    const bool has_area = solid.corners.size() > 2;
    const Colour colour = kColours[std::to_underlying(solid.type)];
    if (as_ground) {
      list.ground.push_back(list.PathOf(solid.corners, colour, has_area ? 0 : 4, has_area));
    } else {
      list.lines.push_back(list.PathOf(
          solid.corners, solid.type == Scenery::Outline::Type::kWall ? 0xFFFFFFC8 : colour, 1,
          has_area));
    }
  }
}

}  // namespace statecraft
