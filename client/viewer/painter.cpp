#include "client/viewer/painter.h"

#include <SDL.h>
#include <SDL_image.h>

#include <numbers>
#include <ranges>
#include <utility>

#include "client/viewer/placement.h"
#include "client/viewer/team_colours.h"
#include "shared/base/cell.h"

namespace statecraft {
namespace {

// Tiles that reach further than this from their cells are cut off at the window's edge.
constexpr float kLongestTileReach = 32;

Texture Load(const std::string& png, SDL_Renderer* renderer) {
  Texture texture(
      IMG_LoadTextureTyped_RW(
          renderer, SDL_RWFromConstMem(png.data(), static_cast<int>(png.size())), 1, "PNG"),
      SDL_DestroyTexture);
  if (!texture)
    throw std::runtime_error(std::string("the server sent an image that cannot be drawn: ") +
                             SDL_GetError());
  SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
  return texture;
}

}  // namespace

Painter::Painter(const Client& client, SDL_Renderer* renderer)
    : catalog_(client.catalog()),
      renderer_(renderer),
      scenery_(DecodeScenery(catalog_, client.assets())) {
  for (const std::string& png : std::span(client.assets()).subspan(1))
    images_.push_back(Load(png, renderer));
  for (const Scenery::Picture& tile : scenery_.tiles) {
    has_tile_art_ = has_tile_art_ || tile.image != 0;
    tile_reach_ = std::min(std::max({tile_reach_, tile.place.high.x, tile.place.high.y,
                                     -tile.place.low.x, -tile.place.low.y}),
                           kLongestTileReach);
  }
}

float Painter::pixels_per_metre() const { return scenery_.pixels_per_metre; }

Vec2 Painter::AboveHead(const EntityPose& pose) const {
  constexpr float kGap = 0.25F;
  const RemoteEntity& entity = *pose.entity;
  if (!catalog_.top_down) return FeetOf(pose) + Vec2{0, entity.size.y + kGap};
  // From above, the body is only a footprint. The art's canvas usually has some air at its top.
  const Scenery::Sprites& sprites = scenery_.sprites[entity.kind - catalog_.kinds.data()];
  const float top =
      sprites.frames.empty() ? entity.size.y / 2 : sprites.frames[0].place.high.y * 0.68F;
  return FeetOf(pose) + Vec2{0, top + kGap};
}

void Painter::Paint(const Camera& camera, std::span<EntityPose> poses, double seconds) {
  camera_ = &camera;
  now_ms_ = static_cast<uint64_t>(seconds * 1000);
  const uint32_t colour = scenery_.background;
  SDL_SetRenderDrawColor(renderer_, colour >> 16, colour >> 8, colour, SDL_ALPHA_OPAQUE);
  SDL_RenderClear(renderer_);
  for (const Scenery::Layer& layer : scenery_.layers) {
    if (!layer.front) PaintLayer(layer);
  }
  if (!has_tile_art_) PaintSolids(camera, true);

  std::ranges::sort(poses, {}, [&](const EntityPose& it) {
    return std::tuple(catalog_.top_down ? -it.body.feet[1] : 0, it.entity->kind->max_hp > 0,
                      it.entity->own, it.entity->id);
  });
  if (catalog_.top_down) {
    for (const EntityPose& pose : poses) PaintShadow(pose);
  }
  for (const EntityPose& pose : poses) PaintEntity(pose);
  for (const Scenery::Layer& layer : scenery_.layers) {
    if (layer.front) PaintLayer(layer);
  }
}

void Painter::Draw(const Scenery::Picture& picture, const Placement& place) {
  const float radius =
      place.angle == 0 ? 0 : Length(place.box.Size()) + Length(place.pivot - place.box.low);
  if (picture.image == 0 || !camera_->view().Overlaps(place.box.Grown({radius, radius}))) return;
  SDL_Texture* texture = images_[picture.image - 1].get();
  const ImVec2 low = camera_->ToScreen({place.box.low.x, place.box.high.y});
  const ImVec2 high = camera_->ToScreen({place.box.high.x, place.box.low.y});
  const ImVec2 pivot = camera_->ToScreen(place.pivot);
  SDL_FRect target{low.x, low.y, high.x - low.x, high.y - low.y};
  SDL_FPoint centre{pivot.x - low.x, pivot.y - low.y};
  double degrees = -place.angle * 180 / std::numbers::pi;
  bool across = (place.flips & Cell::kFlipAcross) != 0;
  bool up_down = (place.flips & Cell::kFlipUpDown) != 0;
  if ((place.flips & Cell::kFlipDiagonal) != 0) {
    // Swapping the axes is a flip and then a quarter turn, which swaps the other two flips too.
    target = {low.x + (target.w - target.h) / 2, low.y + (target.h - target.w) / 2, target.h,
              target.w};
    centre = {target.w / 2, target.h / 2};
    degrees = 90;
    std::tie(across, up_down) = std::pair(up_down, !across);
  }
  const SDL_Rect source{picture.x, picture.y, picture.width, picture.height};
  SDL_SetTextureAlphaMod(texture, static_cast<uint8_t>(place.opacity * SDL_ALPHA_OPAQUE));
  const int flip = (across ? SDL_FLIP_HORIZONTAL : 0) | (up_down ? SDL_FLIP_VERTICAL : 0);
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags
  SDL_RenderCopyExF(renderer_, texture, &source, &target, degrees, &centre,
                    static_cast<SDL_RendererFlip>(flip));
}

const Scenery::Picture& Painter::TileAt(uint32_t cell) const {
  const Scenery::Picture& tile = scenery_.tiles[Cell::IndexOf(cell)];
  uint64_t period = 0;
  for (const Scenery::Picture::Frame& frame : tile.animation) period += frame.ms;
  if (period == 0) return tile;
  auto frame = tile.animation.begin();
  for (uint64_t left = now_ms_ % period; left >= frame->ms; ++frame) left -= frame->ms;
  return scenery_.tiles[frame->tile];
}

void Painter::PaintLayer(const Scenery::Layer& layer) {
  const Vec2 offset = layer.offset;
  const Box view = camera_->view().Moved(-offset).Grown({tile_reach_, tile_reach_});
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
      Draw(tile, {.box = box, .flips = Cell::FlipsOf(cell), .opacity = layer.opacity});
    }
  }
  for (const auto& [cell, corner, across, up] : layer.props) {
    Draw(TileAt(cell), {{corner, corner + Vec2{Length(across), Length(up)}},
                        std::atan2(across.y, across.x),
                        corner,
                        Cell::FlipsOf(cell),
                        layer.opacity});
  }
}

void Painter::PaintShadow(const EntityPose& pose) {
  constexpr int kRows = 7;
  if (pose.hp <= 0) return;
  const Vec2 half =
      pose.entity->size * (0.62F / (1 + static_cast<float>(pose.body.feet[2]) * 0.3F));
  const Vec2 centre = GroundOf(pose) - Vec2{0, pose.entity->size.y * 0.35F};
  SDL_SetRenderDrawColor(renderer_, 10, 8, 20, 90);
  for (int row = 0; row < kRows; ++row) {
    const auto edge = [&](int at) { return static_cast<float>(2 * at - kRows) / kRows; };
    const float middle = (edge(row) + edge(row + 1)) / 2;
    const float reach = half.x * std::sqrt(1 - middle * middle);
    const ImVec2 low = camera_->ToScreen(centre + Vec2{-reach, edge(row + 1) * half.y / 2});
    const ImVec2 high = camera_->ToScreen(centre + Vec2{reach, edge(row) * half.y / 2});
    const SDL_FRect strip{low.x, low.y, high.x - low.x, high.y - low.y};
    SDL_RenderFillRectF(renderer_, &strip);
  }
}

void Painter::PaintEntity(const EntityPose& pose) {
  const RemoteEntity& entity = *pose.entity;
  const Catalog::Kind& kind = *entity.kind;
  const Scenery::Sprites& sprites = scenery_.sprites[&kind - catalog_.kinds.data()];
  if (sprites.clips.empty()) {
    // In a game with art, a kind with nothing to show is an area, such as a hazard.
    if (images_.empty() || kind.max_hp > 0 || kind.solid || !kind.clips.empty()) PaintBox(pose);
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
        if (index == 0) PaintBox(pose);
        continue;
      }
      const Scenery::Picture& picture = sprites.frames[frames[clip.frame]];
      const float side = clip.mirrored ? -scale.x : scale.x;
      const Box box = Box::Spanning({picture.place.low.x * side, picture.place.low.y * scale.y},
                                    {picture.place.high.x * side, picture.place.high.y * scale.y});
      // The heavier clip is opaque, so that the background never shows through a blend.
      Draw(picture, {box.Moved(FeetOf(pose)), pose.body.angle, CentreOf(pose),
                     clip.mirrored ? Cell::kFlipAcross : 0, std::min(1.0F, 2 * clip.weight)});
    }
  }
}

void Painter::PaintBox(const EntityPose& pose) const {
  const auto kind = static_cast<float>(pose.entity->kind - catalog_.kinds.data());
  const bool dead = pose.entity->kind->max_hp > 0 && pose.hp <= 0;
  ImColor colour = TeamColour(catalog_, pose)
                       .value_or(ImColor::HSV(std::fmod(0.02F + kind * 0.618F, 1.0F), 0.6F, 0.95F));
  colour.Value.w = dead ? 0.3F : 0.9F;
  const std::array<Vec2, 4> corners = CornersOf(pose);
  const Camera& camera = *camera_;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddQuadFilled(camera.ToScreen(corners[3]), camera.ToScreen(corners[2]),
                     camera.ToScreen(corners[1]), camera.ToScreen(corners[0]), colour);
  list.AddQuad(camera.ToScreen(corners[3]), camera.ToScreen(corners[2]),
               camera.ToScreen(corners[1]), camera.ToScreen(corners[0]), IM_COL32(27, 22, 38, 200));
  if (pose.entity->kind->max_hp == 0) return;
  const Vec2 way = FromAngle(AngleOfFacing(pose.body.facing));
  list.AddCircleFilled(camera.ToScreen(CentreOf(pose) + way * (pose.entity->size.x * 0.3F)),
                       camera.zoom() * 0.08F, IM_COL32_BLACK);
}

void Painter::PaintSolids(const Camera& camera, bool filled) const {
  // By Scenery::Outline::Type.
  constexpr std::array<ImU32, 4> kColours = {
      IM_COL32(120, 135, 175, 255), IM_COL32(70, 210, 120, 255), IM_COL32(235, 180, 60, 255),
      IM_COL32(180, 190, 220, 255)};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const Box view = camera.view();
  for (const Scenery::Outline& solid : scenery_.solids) {
    const size_t count = solid.corners.size();
    const ImU32 colour = kColours[std::to_underlying(solid.type)];
    if (!view.Overlaps(BoundsOf(solid.corners).Grown({1, 1}))) continue;
    for (const Vec2 corner : std::views::reverse(solid.corners))
      list.PathLineTo(camera.ToScreen(corner));
    if (filled && count > 2) {
      list.PathFillConvex(colour);
    } else {
      list.PathStroke(filled || solid.type != Scenery::Outline::Type::kWall
                          ? colour
                          : IM_COL32(255, 255, 255, 200),
                      count > 2 ? ImDrawFlags_Closed : ImDrawFlags_None, filled ? 4 : 1);
    }
  }
}

}  // namespace statecraft
