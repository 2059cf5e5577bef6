#pragma once

namespace statecraft {

/// A point or a stretch of a clip: "0.2s" or "50%".
struct ClipTime {
  double amount = 0;
  bool is_share = false;

  /// As a share of a clip that lasts `clip_seconds`.
  double ShareOf(double clip_seconds) const { return is_share ? amount : amount / clip_seconds; }
};

}  // namespace statecraft
