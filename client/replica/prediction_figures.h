#pragma once

#include <cstdint>

namespace statecraft {

/// How the prediction of a client's own character has gone, in the present scene.
struct PredictionFigures {
  /// Whether the character is drawn from it now.
  bool active = false;
  /// The snapshots that were compared with it, and those that were over 1 cm away.
  uint64_t snapshots = 0;
  uint64_t corrections = 0;
};

}  // namespace statecraft
