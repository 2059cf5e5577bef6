#include "server/connections/connection_ids.h"

namespace statecraft {

uint32_t ConnectionIds::NextId() const {
  return uint32_t{worker_} << kIndexBits | (free_.empty() ? entries_.size() : free_[free_.first()]);
}

Peer& ConnectionIds::Add(std::unique_ptr<Peer> peer) {
  peer->id = NextId();
  if (free_.empty()) {
    entries_.emplace_back();
  } else {
    free_.Pop();
  }
  if (peer->old_id) old_ids_[*peer->old_id] = peer.get();
  Entry& entry = entries_[peer->id & kIndexMask];
  entry.peer = std::move(peer);
  return *entry.peer;
}

Peer* ConnectionIds::FindByOldId(uint32_t id) const {
  const auto found = old_ids_.find(id);
  return found == old_ids_.end() ? nullptr : found->second;
}

std::optional<uint8_t> ConnectionIds::ForwardOf(uint32_t id) const {
  const uint32_t index = id & kIndexMask;
  return WorkerOf(id) == worker_ && index < entries_.size() ? entries_[index].forward
                                                            : std::nullopt;
}

std::unique_ptr<Peer> ConnectionIds::MoveOut(uint32_t id, uint8_t to_worker) {
  Entry& entry = entries_[id & kIndexMask];
  entry.forward = to_worker;
  entry.peer->old_id = id;
  return std::move(entry.peer);
}

void ConnectionIds::Free(uint32_t id) {
  entries_[id & kIndexMask] = {};
  free_.Push(id & kIndexMask);
}

std::vector<Peer*> ConnectionIds::All() const {
  std::vector<Peer*> peers;
  for (const Entry& entry : entries_) {
    if (entry.peer) peers.push_back(entry.peer.get());
  }
  return peers;
}

}  // namespace statecraft
