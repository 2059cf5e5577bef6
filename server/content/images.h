#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/png.h"
#include "shared/data/problems.h"

namespace statecraft {

/// The PNG files that a game's art names, and its sounds, each read once. The server only passes
/// them on.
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

  /// The same for a sound. It gives its place in sounds().
  std::optional<size_t> AddSound(const std::filesystem::path& path, Place named_at,
                                 Problems& problems);
  const std::vector<std::string>& sounds() const { return sounds_; }

 private:
  /// Throws std::runtime_error if it cannot be read, or there is no room for it.
  std::string Read(const std::filesystem::path& path, Problems& problems) const;

  std::map<std::filesystem::path, std::optional<size_t>> indices_;
  std::vector<Image> images_;
  std::map<std::filesystem::path, std::optional<size_t>> sound_indices_;
  std::vector<std::string> sounds_;
  size_t bytes_ = 0;
  size_t pixels_ = 0;
};

}  // namespace statecraft
