#pragma once

#include <array>
#include <optional>

#include "client/core/client.h"

namespace statecraft {

/// How a link has been doing.
class LinkGraphs {
 public:
  /// The last 15 s, oldest first.
  using Series = std::array<float, 60>;

  /// Call once a frame.
  void Sample(const LinkFigures& figures, Time now);

  Series round_trip_ms{};
  Series loss_percent{};
  /// A second.
  Series down_kb{};
  Series up_kb{};

 private:
  std::optional<Time> sampled_at_;
  LinkFigures last_;
};

}  // namespace statecraft
