#include "shared/transport/link.h"

namespace statecraft {

void Link::Send(Bytes datagram, Time now, const Route& route) {
  if (random_.Chance(faults_.loss)) return;
  if (faults_.bytes_per_second > 0) {
    constexpr size_t kHeaders = 28;
    if (clear_at_ > now + std::chrono::seconds(1)) return;
    now = clear_at_ =
        std::max(clear_at_, now) +
        FromSeconds(static_cast<double>(datagram.size() + kHeaders) / faults_.bytes_per_second);
  }
  for (int copies = random_.Chance(faults_.doubling) ? 2 : 1; copies > 0; --copies) {
    const Duration jitter = FromSeconds(random_.Between(0, ToSeconds(faults_.jitter)));
    in_flight_.emplace(now + faults_.latency + jitter,
                       std::pair(std::vector<uint8_t>(datagram.begin(), datagram.end()), route));
  }
}

std::optional<std::vector<uint8_t>> Link::Receive(Time now, Time* arrived, Route* route) {
  if (in_flight_.empty() || in_flight_.begin()->first > now) return std::nullopt;
  if (arrived != nullptr) *arrived = in_flight_.begin()->first;
  if (route != nullptr) *route = in_flight_.begin()->second.second;
  return std::move(in_flight_.extract(in_flight_.begin()).mapped().first);
}

}  // namespace statecraft
