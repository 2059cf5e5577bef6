#pragma once

#include <memory>

#include "client/core/client.h"

namespace statecraft {

/// A Client on a real socket and the real clock. It works inside Poll.
class UdpClient {
 public:
  /// When a server's name is looked up.
  enum class Lookup : uint8_t {
    /// The constructor waits for it.
    kAtOnce,
    /// Nothing waits for it, and Poll throws what the constructor would have.
    kInBackground,
  };

  /// Throws std::runtime_error if the name cannot be resolved or no socket can be opened.
  UdpClient(const HostPort& server, ClientOptions options, Lookup lookup = Lookup::kAtOnce);
  /// Says goodbye.
  ~UdpClient();
  UdpClient(const UdpClient&) = delete;
  UdpClient& operator=(const UdpClient&) = delete;

  Client& client() { return client_; }
  const Client& client() const { return client_; }

  /// Reads what has arrived, waiting up to `wait` for the first datagram, and updates the client.
  void Poll(Duration wait = {});

 private:
  class Socket;

  std::unique_ptr<Socket> socket_;
  Client client_;
};

}  // namespace statecraft
