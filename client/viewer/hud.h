#pragma once

#include <span>
#include <string>

#include "client/core/scene.h"
#include "client/viewer/painter.h"

namespace statecraft {

/// Health bars and players' names, over their heads.
void DrawNameplates(const Catalog& catalog, std::span<const EntityPose> poses,
                    const Painter& painter, const Camera& camera);

/// A shared value with its name.
std::string ValueText(const Catalog::Value& about, double value);

/// The panels in the corners: the followed character's health, score, cooldowns and shared values,
/// the roster with the scores of those in view, and the controls.
class Hud {
 public:
  void Draw(const Client& client, std::span<const EntityPose> poses, const EntityPose* focus,
            const std::string& help, bool with_scores);

 private:
  void DrawValue(const EntityPose& pose, size_t index);

  /// By value: the longest that a cooldown has been seen to have left, which is its length.
  std::vector<double> longest_;
};

}  // namespace statecraft
