#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace statecraft {

/// A tag of an Aseprite sheet, laid out in order of play.
struct SheetClip {
  std::string name;
  std::vector<uint32_t> frame_ms;
  /// Indices into the sheet's frames; none for a clip that has no art.
  std::vector<uint32_t> frames;
  /// The tag has a repeat count, so it plays that often and stops.
  bool one_shot = false;
  /// The length of its frames, each shown once.
  uint32_t pass_ms = 0;
};

}  // namespace statecraft
