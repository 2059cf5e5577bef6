#pragma once

#include <span>
#include <vector>

#include "client/display/camera.h"
#include "client/display/draw_list.h"
#include "client/viewer/window.h"

namespace statecraft {

/// Draws a DrawList with SDL, and its lines and labels with Dear ImGui.
class Painter {
 public:
  /// The client must have joined with its assets. Throws std::runtime_error if they are not sound.
  Painter(const Client& client, SDL_Renderer* renderer);

  void Paint(const DrawList& list, const Camera& camera) const;

 private:
  void Paint(const DrawList::Sprite& sprite, const Camera& camera) const;
  /// The corners are in pixels, and convex.
  void Fill(std::span<const Vec2> corners, Colour colour) const;

  SDL_Renderer* renderer_;
  std::vector<Texture> images_;
};

}  // namespace statecraft
