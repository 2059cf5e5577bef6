#pragma once

#include <span>
#include <utility>

#include "shared/transport/address.h"
#include "shared/transport/limits.h"

namespace statecraft {

/// Room to write a datagram in.
using DatagramBuffer = std::span<uint8_t, kLargestDatagram>;

/// Takes datagrams to send: a socket, or a simulated link.
class DatagramSink {
 public:
  virtual ~DatagramSink() = default;

  /// Where to write the next datagram.
  virtual DatagramBuffer Buffer() = 0;
  /// Sends the first `size` bytes of Buffer(). From a client, an empty route is to the server that
  /// its user named.
  virtual void Send(const Route& route, size_t size) = 0;

  /// The datagrams that it has sent and their bytes, if it counts them.
  virtual std::pair<uint64_t, uint64_t> totals() const { return {}; }
};

}  // namespace statecraft
