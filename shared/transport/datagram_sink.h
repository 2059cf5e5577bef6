#pragma once

#include <span>
#include <string_view>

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

  /// Tells a client's sink where the server at a route is on the web, before anything is sent
  /// there.
  virtual void SetWebUrl(const Route& /*route*/, std::string_view /*url*/) {}
  /// What it has sent, and the datagrams that it has lost: those that the kernel would not take,
  /// and those that came when its buffer was full.
  struct Totals {
    uint64_t datagrams = 0;
    uint64_t bytes = 0;
    uint64_t unsent = 0;
    uint64_t overflowed = 0;
  };
  /// All 0 if it does not count them.
  virtual Totals totals() const { return {}; }
};

}  // namespace statecraft
