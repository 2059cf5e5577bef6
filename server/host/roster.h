#pragma once

#include <span>

#include "server/host/member.h"
#include "server/simulation/simulation.h"

namespace statecraft {

/// Tells the members that ask for it who is in their room.
class Roster {
 public:
  /// Call a few times a second. It waits longer after a long list, and for a member with a backlog.
  void Send(const Simulation& room, std::span<const std::unique_ptr<Member>> members);

 private:
  uint64_t version_ = 0;
  SharedMessage message_;
  uint32_t next_step_ = 0;
};

}  // namespace statecraft
