#pragma once

#include <array>
#include <string>

#include "server/game/commands.h"
#include "server/world/entity.h"
#include "server/world/kept_values.h"
#include "shared/base/ring.h"
#include "shared/motion/input_frame.h"

namespace statecraft {

/// Somebody with a seat in a room. A player outlives any one character, and knows of no connection.
struct Player {
  bool seated = false;
  /// Its client has fallen silent.
  bool away = false;
  EntityRef character;
  /// The input for the next step.
  InputFrame frame;
  /// How many steps in the past this player sees others, within the game's limit.
  uint32_t view_gap = 0;
  /// The last step at which each button's latest press still counts.
  std::array<uint32_t, kMostButtons> buffered_until{};
};

/// The rest of a player, which a step seldom reads.
struct PlayerRecord {
  std::string name;
  KeptValues kept_values;
  /// Of the next character; nothing for the game's choice.
  const Kind* kind = nullptr;
  std::optional<uint8_t> team;
  /// One is taken in each step.
  Ring<CommandText> commands;
};

/// Turns the player's frame into the character's intent for this step.
void ApplyInput(Player& player, Entity& character, const Game& game, const Map& map);

}  // namespace statecraft
