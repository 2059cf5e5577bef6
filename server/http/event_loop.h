#pragma once

#include <mutex>
#include <thread>
#include <vector>

#include "server/http/tls_relay.h"

struct MHD_Daemon;
struct MHD_UpgradeResponseHandle;

namespace statecraft {

/// Runs a libmicrohttpd daemon on one thread. The library's own loop would do, but that it races
/// with another thread that closes an upgraded connection.
class EventLoop {
 public:
  EventLoop();
  /// Call before the daemon is stopped.
  ~EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  /// The daemon must use epoll, and have no thread. `tls` may be null.
  void Start(MHD_Daemon* daemon, TlsRelay* tls);
  /// Safe from any thread, and it does not wait.
  void Close(MHD_UpgradeResponseHandle* connection);

 private:
  void Run(MHD_Daemon* daemon, TlsRelay* tls, const std::stop_token& stop);
  void CloseQueued();

  const int bell_;
  std::mutex mutex_;
  std::vector<MHD_UpgradeResponseHandle*> closing_;
  std::jthread thread_;
};

}  // namespace statecraft
