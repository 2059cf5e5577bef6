#pragma once

#include <span>

#include "server/connections/client_connection.h"
#include "server/world/simulation.h"

namespace statecraft {

/// Tells the peers that ask for it who is in their room.
class Roster {
 public:
  /// Call a few times a second. It waits longer after a long list, and for a peer with a backlog.
  void Send(const Simulation& room, std::span<Peer* const> peers);

 private:
  uint64_t version_ = 0;
  SharedMessage message_;
  uint32_t next_step_ = 0;
};

}  // namespace statecraft
