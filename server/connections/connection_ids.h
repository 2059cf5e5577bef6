#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "server/connections/client_connection.h"
#include "shared/base/ring.h"

namespace statecraft {

/// One worker's connections, by connection id. An id is the worker's number in the top byte and an
/// index below it. It need not be secret: a packet for the wrong connection fails to open.
class ConnectionIds {
 public:
  explicit ConnectionIds(uint8_t worker) : worker_(worker) {}

  static uint8_t WorkerOf(uint32_t id) { return id >> kIndexBits; }

  static uint32_t IndexOf(uint32_t id) { return id & kIndexMask; }

  /// The id that the next connection will get.
  uint32_t NextId() const;
  /// Gives the connection that id. It still answers to its `old_id`, if it has one.
  ClientConnection& Add(std::unique_ptr<ClientConnection> connection);

  ClientConnection* Find(uint32_t id) const {
    if (WorkerOf(id) != worker_) return FindByOldId(id);
    const uint32_t index = id & kIndexMask;
    return index < entries_.size() ? entries_[index].connection.get() : nullptr;
  }

  /// The worker that a connection with this id has moved to.
  std::optional<uint8_t> ForwardOf(uint32_t id) const;
  /// Takes a connection out, and forwards its id until Free.
  std::unique_ptr<ClientConnection> MoveOut(uint32_t id, uint8_t to_worker);
  /// Takes a connection out for good, or ends a forward.
  std::unique_ptr<ClientConnection> Free(uint32_t id);
  void ForgetOldId(uint32_t old_id) { old_ids_.erase(old_id); }

  std::vector<ClientConnection*> All() const;
  /// Counts forwards too.
  size_t size() const { return entries_.size() - free_.size(); }

 private:
  static constexpr int kIndexBits = 24;
  static constexpr uint32_t kIndexMask = (1U << kIndexBits) - 1;

  struct Entry {
    std::unique_ptr<ClientConnection> connection;
    std::optional<uint8_t> forward;
  };

  ClientConnection* FindByOldId(uint32_t id) const;

  uint8_t worker_;
  std::vector<Entry> entries_;
  Ring<uint32_t> free_;
  std::unordered_map<uint32_t, ClientConnection*> old_ids_;
};

}  // namespace statecraft
