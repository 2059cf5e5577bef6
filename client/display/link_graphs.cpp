#include "client/display/link_graphs.h"

#include <algorithm>
#include <cmath>

namespace statecraft {

void LinkGraphs::Sample(const LinkFigures& figures, Time now) {
  const double seconds = sampled_at_ ? ToSeconds(now - *sampled_at_) : 0;
  if (sampled_at_ && seconds < 0.25) return;
  const auto add = [](Series& series, double value) {
    std::ranges::rotate(series, series.begin() + 1);
    series.back() = static_cast<float>(value);
  };
  if (sampled_at_) {
    const auto sent = static_cast<double>(figures.sent - last_.sent);
    const double lost =
        sent > 0 ? std::max(0.0, 1 - static_cast<double>(figures.arrived - last_.arrived) / sent)
                 : 1;
    add(round_trip_ms, ToSeconds(figures.round_trip) * 1000);
    // A quarter of a second has too few packets to give a share by itself.
    add(loss_percent, std::lerp(loss_percent.back(), 100 * lost, 0.2));
    add(down_kb, static_cast<double>(figures.bytes_down - last_.bytes_down) / seconds / 1000);
    add(up_kb, static_cast<double>(figures.bytes_up - last_.bytes_up) / seconds / 1000);
  }
  sampled_at_ = now;
  last_ = figures;
}

}  // namespace statecraft
