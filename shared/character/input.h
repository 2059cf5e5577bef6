#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "shared/character/character.h"
#include "shared/motion/input_frame.h"

namespace statecraft {

struct Button {
  std::string name;
  /// How long a press waits to be used.
  uint32_t buffer_steps = 0;
  /// The keys and buttons that a client should bind to it.
  std::vector<std::string> bindings;
};

/// A player's input, between the frames that arrive and the character that they drive.
struct PlayerInput {
  /// For the next step. What is held stays held until it is set again.
  InputFrame frame;
  /// The last step at which each button's latest press still counts.
  std::array<uint32_t, kMostButtons> buffered_until{};

  InputFrame TakeFrame() { return std::exchange(frame, frame.Continued()); }
};

struct InputRules {
  std::span<const Button> buttons;
  float dead_zone = 0;
  /// Clicks are kept within it.
  Vec2 map_size;
};

/// Turns the player's frame into the character's intent for this step.
void ApplyInput(PlayerInput& player, Character& character, const InputRules& rules);

}  // namespace statecraft
