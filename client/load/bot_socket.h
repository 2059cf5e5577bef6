#pragma once

// The load tester's Linux calls, all of them.

#include <functional>
#include <memory>
#include <string>

#include "shared/transport/connection.h"

namespace statecraft {

/// How many sockets the process may be allowed without privileges.
size_t MostSockets();

/// Raises the file limit to hold `count` sockets, or throws std::runtime_error saying how to.
void AllowSockets(size_t count);

/// A socket for one bot. Nothing waits on it: the bot reads it in its own turn, and the kernel's
/// timestamps say when each datagram came.
class BotSocket : public DatagramSink {
 public:
  using Handler = std::function<void(std::span<uint8_t> datagram, Time arrived)>;
  enum class Transport : uint8_t { kUdp, kWebSocket };

  /// The addresses are numeric, and `source` may be empty. Throws std::runtime_error.
  static std::unique_ptr<BotSocket> Open(Transport transport, const std::string& address,
                                         uint16_t port, const std::string& source);

  virtual void Drain(const Handler& handler) = 0;
  DatagramBuffer Buffer() final;
};

}  // namespace statecraft
