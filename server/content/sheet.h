#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/content/problems.h"

namespace statecraft {

/// A tag of an Aseprite sheet, laid out in order of play.
struct SheetClip {
  std::string name;
  std::vector<uint32_t> frame_ms;
  /// The tag has a repeat count, so it plays that often and stops.
  bool one_shot = false;
};

struct Sheet {
  std::vector<SheetClip> clips;
};

/// Reads Aseprite's JSON export, in its hash or array form.
std::optional<Sheet> ReadSheet(const std::filesystem::path& path, Place named_at,
                               Problems& problems);

}  // namespace statecraft
