#pragma once

// The server's Linux socket calls, all of them.

#include <memory>
#include <string>
#include <vector>

#include "shared/transport/connection.h"

namespace statecraft {

/// A UDP socket that reads and writes many datagrams with one system call.
class BatchSocket final : public DatagramSink {
 public:
  struct Arrival {
    std::span<uint8_t> datagram;
    Route route;
  };

  static constexpr size_t kBatch = 64;

  /// Binds `count` sockets to one port. A datagram goes to the socket that its steering byte names.
  /// An empty address means every interface, over IPv4 and IPv6, and port 0 any free port. Throws
  /// std::runtime_error, naming the cause.
  static std::vector<std::unique_ptr<BatchSocket>> OpenGroup(const std::string& address,
                                                             uint16_t port, size_t count);
  ~BatchSocket() override;

  int descriptor() const;
  uint16_t port() const;
  /// Whether the kernel gave it the large buffer that it asked for. If not, read more often.
  bool has_large_buffer() const;

  /// Up to kBatch datagrams that have arrived, valid until the next call. It does not wait.
  std::span<const Arrival> Receive();

  DatagramBuffer Buffer() override;
  void Send(const Route& route, size_t size) override;
  Totals totals() const override;
  /// Sends what Send has queued. What the kernel refuses is lost, as on any network.
  void Flush();

 private:
  struct State;

  explicit BatchSocket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace statecraft
