#pragma once

#include <string>

#include "server/simulation/simulation.h"

namespace statecraft {

/// One of the things that a room is told between steps, apart from input. With the game, the seed
/// and the input, they decide all that happens in it.
struct RoomInput {
  enum class Type : uint8_t { kJoin, kLeave, kAway, kBack, kCommand, kSaved };

  Type type = Type::kJoin;
  /// Not of kJoin, for which the room chooses.
  PlayerId player = kNoPlayer;
  /// The player's name, or the command.
  CommandText text;
  NamedValues saved;

  /// Returns the player.
  PlayerId GiveTo(Simulation& room) const {
    if (type == Type::kJoin) return room.seats().Add(text.name);
    if (type == Type::kLeave) room.seats().Remove(player);
    if (type == Type::kAway || type == Type::kBack)
      room.seats().SetAway(player, type == Type::kAway);
    if (type == Type::kCommand) room.seats().AddCommand(player, text);
    if (type == Type::kSaved) room.seats().SetSaved(player, saved);
    return player;
  }
};

}  // namespace statecraft
