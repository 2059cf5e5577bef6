#pragma once

#include <array>
#include <span>

#include "client/core/scene.h"
#include "client/viewer/painter.h"

namespace statecraft {

/// The debug overlay: what the server's rules see, and how the link is doing.
class Overlay {
 public:
  void Draw(Client& client, std::span<const EntityPose> poses, const Painter& painter,
            const Camera& camera, Time now);

 private:
  /// The last 15 s, oldest first.
  using Series = std::array<float, 60>;

  void Sample(const LinkFigures& figures, Time now);
  void DrawPanel(Client& client);

  bool states_ = true;
  bool ranges_ = true;
  bool colliders_ = true;
  std::optional<Time> sampled_at_;
  LinkFigures last_;
  Series round_trip_ms_{};
  Series loss_percent_{};
  Series down_kb_{};
  Series up_kb_{};
};

}  // namespace statecraft
