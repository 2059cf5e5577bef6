#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/display/hit_effects.h"
#include "client/display/markings.h"

namespace statecraft {

/// What a window shows of one scene: it points the camera, and lists what to draw.
class View {
 public:
  /// The client must have joined with its assets. Make another when its scene changes. Throws
  /// std::runtime_error if the art is not sound.
  explicit View(const Client& client) : client_(client), scene_(client.scene()), art_(client) {}

  bool outdated() const { return client_.scene() != scene_; }

  /// Works out a frame for a window of so many pixels, of which a point of text takes `density`.
  const DrawList& Compose(Vec2 window, Time now, OverlayParts overlay = {}, float density = 1);

  const Scenery& scenery() const { return art_.scenery(); }
  bool has_tile_art() const { return art_.has_tile_art(); }
  /// The rest are of the last frame. The poses last until the client next receives.
  const DrawList& list() const { return list_; }
  const Camera& camera() const { return camera_; }
  std::span<const EntityPose> poses() const { return poses_; }
  /// The character that the camera follows, if it is on show, and where one was last.
  const EntityPose* focus() const;
  std::optional<Vec2> focus_place() const { return focus_place_; }

 private:
  const Client& client_;
  uint32_t scene_;
  Art art_;
  Camera camera_;
  HitEffects effects_;
  std::vector<EntityPose> poses_;
  DrawList list_;
  std::optional<Vec2> focus_place_;
  std::optional<Time> composed_at_;
};

}  // namespace statecraft
