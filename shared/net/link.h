#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shared/base/random.h"
#include "shared/motion/steps.h"
#include "shared/net/noise.h"

namespace statecraft {

/// How a simulated link mistreats datagrams, in one direction.
struct LinkFaults {
  Duration latency{};
  /// Each datagram waits up to this much longer, which reorders them.
  Duration jitter{};
  /// Shares from 0 to 1.
  double loss = 0;
  double doubling = 0;

  bool operator==(const LinkFaults&) const = default;
};

/// One direction of a simulated network path. The same seed and calls give the same deliveries.
class Link {
 public:
  Link(const LinkFaults& faults, uint64_t seed) : faults_(faults), random_(seed) {}

  LinkFaults& faults() { return faults_; }

  void Send(Bytes datagram, Time now);

  /// The next datagram that has arrived by `now`. `arrived` gets when.
  std::optional<std::vector<uint8_t>> Receive(Time now, Time* arrived = nullptr);
  bool empty() const { return in_flight_.empty(); }

 private:
  LinkFaults faults_;
  Random random_;
  std::multimap<Time, std::vector<uint8_t>> in_flight_;
};

}  // namespace statecraft
