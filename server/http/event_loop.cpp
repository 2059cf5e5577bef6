#include "server/http/event_loop.h"

#include <microhttpd.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "shared/base/clock.h"

namespace statecraft {

EventLoop::EventLoop() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

EventLoop::~EventLoop() {
  thread_.request_stop();
  eventfd_write(bell_, 1);
  if (thread_.joinable()) thread_.join();
  CloseQueued();
  close(bell_);
}

void EventLoop::Start(MHD_Daemon* daemon, TlsRelay* tls) {
  thread_ =
      std::jthread([this, daemon, tls](const std::stop_token& stop) { Run(daemon, tls, stop); });
}

void EventLoop::Close(MHD_UpgradeResponseHandle* connection) {
  const std::scoped_lock lock(mutex_);
  if (closing_.empty()) eventfd_write(bell_, 1);
  closing_.push_back(connection);
}

void EventLoop::CloseQueued() {
  std::unique_lock lock(mutex_);
  const std::vector<MHD_UpgradeResponseHandle*> closing = std::exchange(closing_, {});
  lock.unlock();
  for (MHD_UpgradeResponseHandle* it : closing) MHD_upgrade_action(it, MHD_UPGRADE_ACTION_CLOSE);
}

void EventLoop::Run(MHD_Daemon* daemon, TlsRelay* tls, const std::stop_token& stop) {
  std::array<pollfd, 3> watched = {
      {{MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN},
       {bell_, POLLIN},
       {tls != nullptr ? tls->descriptor() : -1, POLLIN}}};
  while (!stop.stop_requested()) {
    const Time began = Clock::now();
    CloseQueued();
    if (tls != nullptr) tls->Run(daemon);
    MHD_run(daemon);
    // When it asks to be run again at once it may have nothing to do, so it rests for longer than
    // it worked.
    const auto rest_ms = std::min<MHD_UNSIGNED_LONG_LONG>(
        1 + 4 * (Clock::now() - began) / std::chrono::milliseconds(1), 10);
    constexpr MHD_UNSIGNED_LONG_LONG kLongestMs = 1000;
    MHD_UNSIGNED_LONG_LONG wait_ms = kLongestMs;
    MHD_get_timeout(daemon, &wait_ms);
    poll(watched.data(), watched.size(),
         static_cast<int>(std::clamp(wait_ms, rest_ms, kLongestMs)));
    if (eventfd_t rings = 0; watched[1].revents != 0) eventfd_read(bell_, &rings);
  }
  // So that goodbyes go out.
  if (tls != nullptr) tls->Run(daemon);
}

}  // namespace statecraft
