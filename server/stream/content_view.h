#pragma once

#include <map>
#include <vector>

#include "server/replication/viewpoint.h"
#include "server/world/entity.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace wire {
class Contents;
}

/// Which shared text and tables one client has been sent. They are too large for snapshots, and
/// change seldom, so each change goes on the reliable channel.
class ContentView {
 public:
  /// What the client lacks of its own character's, which may be null, and of the public contents of
  /// the entities in `view`, if that is given. Null if it lacks nothing.
  SharedMessage Update(const Room& room, const Entity* own, const Viewpoint* view);

 private:
  struct Told {
    /// By Kind::shared_contents, the Value::number of what was sent; -1 for nothing.
    std::vector<double> numbers;
    uint32_t seen_step = 0;
  };

  void Compare(const Entity& entity, bool is_own, wire::Contents& news, size_t& bytes);

  /// By entity id.
  std::map<uint32_t, Told> told_;
};

}  // namespace statecraft
