#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "server/access/address_range.h"
#include "shared/base/clock.h"

namespace statecraft {

/// Shuts down the sockets that are overdue. The HTTP library's own time-out is for each read, so a
/// client could keep its connection for ever by sending a byte a second. Safe from any thread.
class Deadlines {
 public:
  Deadlines(size_t most_waiting, Duration patience)
      : most_waiting_(most_waiting), patience_(patience) {}

  void Start(int socket, const Ip& peer);
  /// Call before the socket is closed, as its number may then be used again.
  void Cancel(int socket);

 private:
  struct Entry {
    int socket = -1;
    AddressRange from;
    Time deadline;
  };
  using Entries = std::list<Entry>;

  void Forget(Entries::iterator entry);
  void CutOff(Entries::iterator entry);
  void Run(const std::stop_token& stop);

  size_t most_waiting_;
  Duration patience_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// The soonest first.
  Entries waiting_;
  std::map<AddressRange, size_t> counts_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace statecraft
