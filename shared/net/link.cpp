#include "shared/net/link.h"

namespace statecraft {

void Link::Send(Bytes datagram, Time now) {
  if (random_.Chance(faults_.loss)) return;
  for (int copies = random_.Chance(faults_.doubling) ? 2 : 1; copies > 0; --copies) {
    const Duration jitter = FromSeconds(random_.Between(0, ToSeconds(faults_.jitter)));
    in_flight_.emplace(now + faults_.latency + jitter,
                       std::vector<uint8_t>(datagram.begin(), datagram.end()));
  }
}

std::optional<std::vector<uint8_t>> Link::Receive(Time now, Time* arrived) {
  if (in_flight_.empty() || in_flight_.begin()->first > now) return std::nullopt;
  if (arrived != nullptr) *arrived = in_flight_.begin()->first;
  return std::move(in_flight_.extract(in_flight_.begin()).mapped());
}

}  // namespace statecraft
