#pragma once

// Input frames as runs of words, which proto/play.proto describes.

#include "shared/motion/input_frame.h"
#include "shared/protocol/words.h"

namespace statecraft {

/// `first`, and then `length - 1` frames of `first.Continued()`.
struct InputRun {
  InputFrame first;
  uint32_t length = 1;
};

void WriteRun(const InputRun& run, WordWriter& out);

/// A stick beyond its range is clamped.
InputRun ReadRun(WordReader& in);

}  // namespace statecraft
