#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <variant>
#include <vector>

#include "server/connections/client_connection.h"

namespace statecraft {

class Shard;

/// How other threads reach a worker. Safe from any thread.
class Mailbox {
 public:
  /// A datagram that still carries the id which its peer had before it moved.
  struct Forwarded {
    std::vector<uint8_t> datagram;
    Route route;
  };
  /// The peer that had this id no longer uses it.
  struct Released {
    uint32_t id = 0;
  };
  /// A peer arrives to take its seat.
  using Moved = std::unique_ptr<Peer>;
  /// Something to do on the worker's thread, between steps.
  using Errand = std::function<void(Shard&, Time now)>;
  using Letter = std::variant<Moved, Forwarded, Released, Errand>;

  /// `wake` is called on the sender's thread when the box stops being empty.
  void set_wake(std::function<void()> wake) {
    const std::scoped_lock lock(mutex_);
    wake_ = std::move(wake);
  }

  /// Forwarded datagrams are dropped when many letters are waiting, as a socket would drop them.
  void Post(Letter letter);

  /// Takes no lock when there is nothing.
  std::vector<Letter> Take();

 private:
  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  std::vector<Letter> letters_;
  std::function<void()> wake_;
};

}  // namespace statecraft
