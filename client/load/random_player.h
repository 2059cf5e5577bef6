#pragma once

#include "client/core/client.h"
#include "shared/base/random.h"
#include "shared/protocol/controls.h"

namespace statecraft {

/// Plays any game at random. Every 0.3 to 1.5 s it stands still (one time in five) or picks a
/// direction, and it presses each button 0.5 times a second. As often, it sends one of the game's
/// commands.
class RandomPlayer {
 public:
  explicit RandomPlayer(uint64_t seed) : random_(seed) {}

  /// Call before each frame.
  void Play(const Catalog& catalog, uint32_t frame, Controls& controls);
  /// The same, and it also picks from its dialogue and inventories.
  void Play(Client& client, uint32_t frame);

 private:
  Controls::Order Choose(const Catalog::Command& command);

  Random random_;
  uint32_t next_choice_ = 0;
};

}  // namespace statecraft
