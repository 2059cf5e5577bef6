#include "client/viewer/painter.h"

#include <SDL.h>
#include <SDL_image.h>

#include <bit>
#include <numbers>

#include "client/viewer/labels.h"

namespace statecraft {

namespace {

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

// Red comes lowest in Dear ImGui's.
ImU32 ForImGui(Colour colour) { return std::byteswap(colour); }

ImVec2 ForImGui(Vec2 point) { return {point.x, point.y}; }

void Trace(const DrawList& list, const DrawList::Path& path, const Camera& camera) {
  ImDrawList& out = *ImGui::GetBackgroundDrawList();
  for (const Vec2 point : list.PointsOf(path)) out.PathLineTo(ForImGui(camera.ToScreen(point)));
  if (path.width == 0) return out.PathFillConvex(ForImGui(path.colour));
  out.PathStroke(ForImGui(path.colour), path.closed ? ImDrawFlags_Closed : ImDrawFlags_None,
                 path.width);
}

}  // namespace

Painter::Painter(const Client& client, SDL_Renderer* renderer) : renderer_(renderer) {
  for (const std::string& png : std::span(client.assets()).subspan(1, client.catalog().images))
    images_.push_back(Load(png, renderer));
}

void Painter::Paint(const DrawList& list, const Camera& camera) const {
  SDL_SetRenderDrawColor(renderer_, list.background >> 24, list.background >> 16,
                         list.background >> 8, SDL_ALPHA_OPAQUE);
  SDL_RenderClear(renderer_);
  for (const DrawList::Path& path : list.ground) {
    if (path.width > 0) {
      Trace(list, path, camera);
      continue;
    }
    std::vector<Vec2> corners;
    for (const Vec2 point : list.PointsOf(path)) corners.push_back(camera.ToScreen(point));
    Fill(corners, path.colour);
  }
  for (const DrawList::Sprite& sprite : list.sprites) Paint(sprite, camera);
  for (const DrawList::Path& path : list.lines) Trace(list, path, camera);
  for (const DrawList::Label& label : list.labels)
    Label(ForImGui(camera.ToScreen(label.at)), label.text, ForImGui(label.colour),
          label.large ? 2 : 1);
}

void Painter::Paint(const DrawList::Sprite& sprite, const Camera& camera) const {
  const Box box = camera.ToScreen(sprite.centre, sprite.size);
  if (sprite.form != DrawList::Sprite::Form::kPicture) {
    const bool round = sprite.form == DrawList::Sprite::Form::kEllipse;
    std::array<Vec2, 16> all = {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
    const std::span corners = std::span(all).first(round ? all.size() : 4);
    for (float turned = 0; Vec2& corner : corners) {
      if (round) corner = FromAngle(turned += std::numbers::pi_v<float> / 8);
      corner = box.Centre() + Rotate({corner.x * box.Size().x / 2, corner.y * box.Size().y / 2},
                                     FromAngle(-sprite.angle));
    }
    return Fill(corners, sprite.colour);
  }
  const Scenery::Picture& picture = *sprite.picture;
  SDL_Texture* texture = images_[picture.image - 1].get();
  const SDL_Rect source{picture.x, picture.y, picture.width, picture.height};
  const SDL_FRect target{box.low.x, box.low.y, box.Size().x, box.Size().y};
  SDL_SetTextureAlphaMod(texture, static_cast<uint8_t>(sprite.colour));
  const int flip =
      (sprite.size.x < 0 ? SDL_FLIP_HORIZONTAL : 0) | (sprite.size.y < 0 ? SDL_FLIP_VERTICAL : 0);
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags
  SDL_RenderCopyExF(renderer_, texture, &source, &target,
                    -sprite.angle * 180 / std::numbers::pi_v<float>, nullptr,
                    static_cast<SDL_RendererFlip>(flip));
}

void Painter::Fill(std::span<const Vec2> corners, Colour colour) const {
  std::vector<SDL_Vertex> triangles;
  for (size_t i = 2; i < corners.size(); ++i) {
    for (const Vec2 corner : {corners[0], corners[i - 1], corners[i]})
      triangles.push_back({{corner.x, corner.y}, std::bit_cast<SDL_Color>(ForImGui(colour))});
  }
  SDL_RenderGeometry(renderer_, nullptr, triangles.data(), static_cast<int>(triangles.size()),
                     nullptr, 0);
}

}  // namespace statecraft
