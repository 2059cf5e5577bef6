#pragma once

#include <memory>

#include "client/core/client.h"

namespace statecraft {

/// A Client on a real socket and the real clock. It starts no thread: it works inside Poll.
class UdpClient {
 public:
  /// Throws std::runtime_error if the name cannot be resolved or no socket can be opened.
  UdpClient(const HostPort& server, ClientOptions options);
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
