#pragma once

#include <span>

#include "client/display/art.h"

namespace statecraft {

/// Which parts of the debug overlay to show.
struct OverlayParts {
  bool states = false;
  bool ranges = false;
  bool bodies = false;
};

/// Adds what is written over a map. `point` is how many metres a point of text takes.
struct Markings {
  /// Health bars and players' names, over their heads.
  void AddNameplates(std::span<const EntityPose> poses) const;
  /// What the server's rules see.
  void AddOverlay(std::span<const EntityPose> poses, OverlayParts parts) const;

  const Client& client;
  const Art& art;
  Box view;
  float point = 0;
  DrawList& list;
};

/// From 0 to 1, of a kind that has hp.
float HealthShare(const EntityPose& pose);

}  // namespace statecraft
