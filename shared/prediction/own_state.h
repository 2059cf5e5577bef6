#pragma once

#include <span>
#include <vector>

#include "shared/character/input.h"
#include "shared/protocol/words.h"

namespace statecraft {

/// A kind whose state takes more words than this is not predicted, as they must fit in a snapshot.
inline constexpr size_t kMostOwnWords = 160;
/// What Snapshot::lead is when no frame is waiting.
inline constexpr int kNoLead = 64;

/// What only the server knows of a player's character.
struct Standing {
  /// The last step at which it appeared or was teleported.
  uint32_t placed_step = 0;
  /// The id of what it stands on, or 0.
  uint32_t carrier = 0;
  bool dead = false;
  /// The values of the senses that it is told.
  std::vector<double> told;
};

/// What both ends must agree on.
struct OwnLayout {
  /// Which of the character's values go.
  std::span<const Slot> slots;
  size_t buttons = 0;
};

size_t CountOwnWords(const OwnLayout& layout, size_t layers, size_t told);

/// Replaces `words` with all that a character's next steps depend on. The first is its id.
void PackOwnState(const Character& character, const PlayerInput& input, const Standing& standing,
                  const OwnLayout& layout, std::vector<uint32_t>& words);

/// The reverse, for a character whose clock is at the same step, and whose lists have their sizes.
/// Any words are safe. After false, the character must not be stepped.
bool UnpackOwnState(Words words, const OwnLayout& layout, Character& character, PlayerInput& input,
                    Standing& standing);

}  // namespace statecraft
