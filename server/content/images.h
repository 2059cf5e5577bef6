#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/png.h"
#include "shared/data/problems.h"

namespace statecraft {

/// The PNG files that a game's art names, each read once. The server only passes them on.
class Images {
 public:
  struct Image {
    std::string png;
    ImageSize size;
  };

  /// Reads a file. One that is missing, not a PNG or too large is noted at `named_at` and left out:
  /// a game runs without its art.
  void Add(const std::filesystem::path& path, Place named_at, Problems& problems);

  /// Where it is in all(), if it was read.
  std::optional<size_t> IndexOf(const std::filesystem::path& path) const;
  const std::vector<Image>& all() const { return images_; }

 private:
  std::map<std::filesystem::path, std::optional<size_t>> indices_;
  std::vector<Image> images_;
  size_t bytes_ = 0;
  size_t pixels_ = 0;
};

}  // namespace statecraft
