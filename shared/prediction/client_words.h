#pragma once

#include "shared/character/local_words.h"
#include "shared/prediction/own_state.h"

namespace statecraft {

/// The context of a character that a client predicts.
class PredictionContext : public CharacterContext {
 public:
  PredictionContext() : CharacterContext(0) {}

  Standing standing;
  /// Set by an action that stands in for one by which the server drives the body.
  bool steered = false;
  /// Set by one after which nothing is known until the server says, such as a respawn.
  bool lost = false;
};

/// The words of a kind's file that stand in for what only the server has.
struct StandIns {
  /// An action. It takes as many slots as the real one, and says which of those flags it sets.
  static constexpr const char* kAction = "server";
  static constexpr const char* kSlots = "slots";
  static constexpr const char* kSteers = "steers";
  static constexpr const char* kLoses = "loses";
  /// Senses, by ValueType. The first two take an index into Standing::told. The others are 0.
  static constexpr std::array kTold = {"told_flag", "told"};
  static constexpr std::array kUnknown = {"unknown_flag", "unknown"};
  static constexpr const char* kToldSort = "told value";
};

/// The local words, the stand-ins, and the actions that set the character's own parameters.
const CharacterRegistry& ClientWords();

}  // namespace statecraft
