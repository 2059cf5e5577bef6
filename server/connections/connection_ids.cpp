#include "server/connections/connection_ids.h"

#include <cassert>
#include <utility>

namespace statecraft {

uint32_t ConnectionIds::NextId() const {
  return uint32_t{worker_} << kIndexBits | (free_.empty() ? entries_.size() : free_[free_.first()]);
}

ClientConnection& ConnectionIds::Add(std::unique_ptr<ClientConnection> connection) {
  connection->id = NextId();
  if (free_.empty()) {
    entries_.emplace_back();
  } else {
    free_.Pop();
  }
  if (connection->old_id) old_ids_[*connection->old_id] = connection.get();
  Entry& entry = entries_[connection->id & kIndexMask];
  entry.connection = std::move(connection);
  return *entry.connection;
}

ClientConnection* ConnectionIds::FindByOldId(uint32_t id) const {
  const auto found = old_ids_.find(id);
  return found == old_ids_.end() ? nullptr : found->second;
}

std::optional<uint8_t> ConnectionIds::ForwardOf(uint32_t id) const {
  const uint32_t index = id & kIndexMask;
  return WorkerOf(id) == worker_ && index < entries_.size() ? entries_[index].forward
                                                            : std::nullopt;
}

std::unique_ptr<ClientConnection> ConnectionIds::MoveOut(uint32_t id, uint8_t to_worker) {
  Entry& entry = entries_[id & kIndexMask];
  entry.forward = to_worker;
  entry.connection->old_id = id;
  return std::move(entry.connection);
}

std::unique_ptr<ClientConnection> ConnectionIds::Free(uint32_t id) {
  Entry& entry = entries_[id & kIndexMask];
  assert(entry.connection || entry.forward);
  free_.Push(id & kIndexMask);
  return std::exchange(entry, {}).connection;
}

std::vector<ClientConnection*> ConnectionIds::All() const {
  std::vector<ClientConnection*> connections;
  for (const Entry& entry : entries_) {
    if (entry.connection) connections.push_back(entry.connection.get());
  }
  return connections;
}

}  // namespace statecraft
