#pragma once

#include <vector>

#include "server/world/entity.h"
#include "shared/prediction/own_state.h"

namespace statecraft {

/// What one client that predicts has been told of its character's exact state.
struct OwnView {
  struct Word {
    uint32_t value = 0;
    uint32_t changed_step = 0;
  };

  std::vector<Word> words;

  /// Call when the snapshot of this step goes without them, so that its acknowledgement says
  /// nothing.
  void Postpone(uint32_t acknowledged_step, uint32_t now);
};

/// Makes Snapshot::own_state. One serves all the rooms of a thread.
class OwnStateWriter {
 public:
  /// What has changed since `acknowledged_step`. It is valid until the next call.
  Words Write(Entity& character, uint32_t acknowledged_step, OwnView& view);

 private:
  Standing standing_;
  std::vector<uint32_t> state_;
  std::vector<uint32_t> changes_;
};

}  // namespace statecraft
