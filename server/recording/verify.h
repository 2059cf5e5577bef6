#pragma once

#include <filesystem>

#include "server/recording/chunks.h"
#include "shared/machine_compiler/registry.h"

namespace statecraft {

struct Verification {
  /// How many steps came out as they were recorded.
  uint32_t steps = 0;
  /// Whether the one after those did not.
  bool differs = false;
  ChunkReader::Fault fault = ChunkReader::Fault::kNone;
  /// Whether a release with other rules recorded it, so that a difference proves nothing.
  bool other_rules = false;
};

/// Simulates a recording again, from its own copy of the game. Throws std::runtime_error if it
/// cannot be read, makes no sense, or has a game that this build does not load.
Verification Verify(const std::filesystem::path& file, const Vocabulary& vocabulary);

}  // namespace statecraft
