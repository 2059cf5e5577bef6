#pragma once

#include <span>
#include <vector>

#include "client/core/scene.h"
#include "client/replica/scenery.h"
#include "client/viewer/camera.h"
#include "client/viewer/window.h"

namespace statecraft {

/// Draws a game's map and sprites, from the art that its server sent.
class Painter {
 public:
  /// The client must have joined with its assets. Throws std::runtime_error if they are not sound.
  Painter(const Client& client, SDL_Renderer* renderer);

  float pixels_per_metre() const;
  /// Where labels go: just clear of its art.
  Vec2 AboveHead(const EntityPose& pose) const;

  /// Sorts `poses` from the back to the front, and draws them between the map's layers.
  void Paint(const Camera& camera, std::span<EntityPose> poses, double seconds);
  /// Draws what the server takes as solid into ImGui's background.
  void PaintSolids(const Camera& camera, bool filled) const;

 private:
  /// A picture's rectangle, how it is turned about `pivot`, and a cell's flips.
  struct Placement {
    Box box;
    float angle = 0;
    Vec2 pivot;
    uint32_t flips = 0;
    float opacity = 1;
  };

  void Draw(const Scenery::Picture& picture, const Placement& place);
  const Scenery::Picture& TileAt(uint32_t cell) const;
  void PaintLayer(const Scenery::Layer& layer);
  void PaintShadow(const EntityPose& pose);
  void PaintEntity(const EntityPose& pose);
  void PaintBox(const EntityPose& pose) const;

  const Catalog& catalog_;
  SDL_Renderer* renderer_;
  Scenery scenery_;
  std::vector<Texture> images_;
  /// How far any tile reaches from its cell.
  float tile_reach_ = 1;
  bool has_tile_art_ = false;
  /// Of the frame being painted.
  const Camera* camera_ = nullptr;
  uint64_t now_ms_ = 0;
};

}  // namespace statecraft
