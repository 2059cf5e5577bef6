#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shared/base/random.h"
#include "shared/motion/steps.h"
#include "shared/transport/address.h"
#include "shared/transport/keys.h"

namespace statecraft {

/// How a simulated link mistreats datagrams, in one direction.
struct LinkFaults {
  Duration latency{};
  /// Each datagram waits up to this much longer, which reorders them.
  Duration jitter{};
  /// Shares from 0 to 1.
  double loss = 0;
  double doubling = 0;
  /// A bottleneck, or 0 for none. Datagrams queue for it, and are lost once a second's worth wait.
  double bytes_per_second = 0;

  bool operator==(const LinkFaults&) const = default;

  /// Users give delays for the round trip, in milliseconds.
  static Duration OneWay(double round_trip_ms) { return FromSeconds(round_trip_ms / 2000); }
  static double RoundTripMs(Duration one_way) { return ToSeconds(one_way) * 2000; }
};

/// One direction of a simulated network path. The same seed and calls give the same deliveries.
class Link {
 public:
  Link(const LinkFaults& faults, uint64_t seed) : faults_(faults), random_(seed) {}

  LinkFaults& faults() { return faults_; }
  const LinkFaults& faults() const { return faults_; }

  /// `route` only goes along with it.
  void Send(Bytes datagram, Time now, const Route& route = {});

  /// The next datagram that has arrived by `now`. `arrived` gets when.
  std::optional<std::vector<uint8_t>> Receive(Time now, Time* arrived = nullptr,
                                              Route* route = nullptr);
  bool empty() const { return in_flight_.empty(); }

 private:
  LinkFaults faults_;
  Random random_;
  /// When the bottleneck will have passed all that waits for it.
  Time clear_at_;
  std::multimap<Time, std::pair<std::vector<uint8_t>, Route>> in_flight_;
};

}  // namespace statecraft
