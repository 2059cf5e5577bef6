#include "server/http/deadlines.h"

#include <sys/socket.h>

#include <algorithm>

namespace statecraft {

void Deadlines::Start(int socket, const Ip& peer) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= most_waiting_) {
    const auto most =
        std::ranges::max_element(counts_, {}, [](const auto& it) { return it.second; });
    CutOff(std::ranges::find(waiting_, most->first, &Entry::from));
  }
  waiting_.push_back({socket, AddressRange::Of(peer), Clock::now() + patience_});
  ++counts_[waiting_.back().from];
  changed_.notify_one();
}

void Deadlines::Cancel(int socket) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = std::ranges::find(waiting_, socket, &Entry::socket);
      entry != waiting_.end())
    Forget(entry);
}

void Deadlines::Forget(Entries::iterator entry) {
  if (--counts_[entry->from] == 0) counts_.erase(entry->from);
  waiting_.erase(entry);
}

void Deadlines::CutOff(Entries::iterator entry) {
  shutdown(entry->socket, SHUT_RDWR);
  Forget(entry);
}

void Deadlines::Run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); }) &&
         !stop.stop_requested()) {
    if (const Time deadline = waiting_.front().deadline; Clock::now() < deadline) {
      changed_.wait_until(lock, stop, deadline, [] { return false; });
    } else {
      CutOff(waiting_.begin());
    }
  }
}

}  // namespace statecraft
