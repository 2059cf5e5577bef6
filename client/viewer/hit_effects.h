#pragma once

#include <map>
#include <span>
#include <vector>

#include "client/core/scene.h"
#include "client/viewer/camera.h"

namespace statecraft {

/// Sparks and rising numbers, wherever health or the player's score changes on screen.
class HitEffects {
 public:
  void Draw(std::span<const EntityPose> poses, const Camera& camera, float seconds);

 private:
  struct Seen {
    int32_t hp = 0;
    double score = 0;
  };

  struct Burst {
    Vec2 at;
    std::string text;
    ImU32 colour = 0;
    bool sparks = false;
    float age = 0;
  };

  void Notice(const EntityPose& pose, const Seen& before, const Seen& now);

  std::map<uint32_t, Seen> seen_;
  std::vector<Burst> bursts_;
};

}  // namespace statecraft
