#pragma once

#include <filesystem>
#include <string>

#include "shared/transport/keys.h"

namespace statecraft {

/// Keeps a game's map and art from one visit to the next. A store that is damaged or cannot be
/// written only costs time.
class AssetStore {
 public:
  virtual ~AssetStore() = default;

  /// What is kept for this hash, or else nothing. The caller checks it.
  virtual std::string Load(const std::filesystem::path& cache, const Key& hash, size_t size) = 0;
  virtual void Keep(const std::filesystem::path& cache, const Key& hash,
                    std::string_view content) = 0;
};

}  // namespace statecraft
