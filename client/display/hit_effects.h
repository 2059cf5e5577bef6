#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "client/display/draw_list.h"

namespace statecraft {

/// Sparks and rising numbers, wherever health or the player's score changes on screen.
class HitEffects {
 public:
  /// `zoom` is in points to a metre.
  void List(std::span<const EntityPose> poses, float zoom, float seconds, DrawList& list);

 private:
  struct Seen {
    int32_t hp = 0;
    double score = 0;
    uint32_t frame = 0;
  };

  struct Burst {
    Vec2 at;
    std::string text;
    Colour colour = 0;
    bool sparks = false;
    float age = 0;
  };

  void Notice(const EntityPose& pose, const Seen& before, const Seen& now);

  std::unordered_map<uint32_t, Seen> seen_;
  uint32_t frame_ = 0;
  std::vector<Burst> bursts_;
};

}  // namespace statecraft
