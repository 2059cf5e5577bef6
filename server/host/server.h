#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/host/commons.h"
#include "server/host/counters.h"

namespace statecraft {

/// A running server: one thread for each worker, all on one UDP port.
class Server {
 public:
  /// Starts at once. An empty `address` means every interface, and `port` 0 any free port. Throws
  /// std::runtime_error if it cannot listen.
  Server(std::shared_ptr<const Game> game, const HostSettings& settings, const std::string& address,
         uint16_t port);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  uint16_t port() const { return port_; }
  const Directory& directory() const { return commons_.directory; }

  /// Says goodbye to every client, waits for the threads, and gives their totals.
  Counters Stop();

 private:
  class Worker;

  Commons commons_;
  uint16_t port_ = 0;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace statecraft
