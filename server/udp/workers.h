#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/connections/worker_task.h"
#include "server/web/streams.h"

namespace statecraft {

/// A server's threads, each with a task and a socket, all on one UDP port.
class Workers {
 public:
  using MakeTask = std::function<std::unique_ptr<WorkerTask>(uint8_t index, DatagramSink& sink)>;

  /// Binds `count` sockets. An empty `address` means every
  /// interface, and `port` 0 any free port. Throws std::runtime_error if it cannot listen.
  Workers(size_t count, const std::string& address, uint16_t port);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  uint16_t port() const { return port_; }
  /// The tasks also serve the `streams`, if there are any, which must outlive the workers.
  void Start(const MakeTask& make, Streams* streams = nullptr);
  /// Waits for the threads, says goodbye to every client, and gives the totals.
  Counters Stop();

 private:
  class Worker;

  uint16_t port_ = 0;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace statecraft
