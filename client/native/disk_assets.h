#pragma once

#include <atomic>
#include <cstdint>

#include "client/core/asset_store.h"

namespace statecraft {

/// Keeps each asset in a file, named by its hash, in the cache's folder. Past `most_bytes`, it
/// deletes those that have gone unused for longest.
class DiskAssetStore final : public AssetStore {
 public:
  explicit DiskAssetStore(uintmax_t most_bytes = uintmax_t{512} << 20) : most_bytes_(most_bytes) {}

  std::string Load(const std::filesystem::path& cache, const Key& hash, size_t size) override;
  void Keep(const std::filesystem::path& cache, const Key& hash, std::string_view content) override;

 private:
  void Trim(const std::filesystem::path& cache) const;

  const uintmax_t most_bytes_;
  /// Since the folder was last listed, which for each of many small files would be too slow.
  std::atomic<uintmax_t> written_ = most_bytes_;
};

/// The one with the usual limit.
AssetStore& DiskAssets();

}  // namespace statecraft
