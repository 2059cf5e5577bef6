#include "client/native/disk_assets.h"

#include <fstream>

#include "shared/platform/files.h"

namespace statecraft {
namespace {

class DiskAssetStore final : public AssetStore {
 public:
  std::string Load(const std::filesystem::path& cache, const Key& hash, size_t size) override {
    try {
      return ReadFile(cache / ToHex(hash), size);
    } catch (const std::runtime_error&) {
      return {};
    }
  }

  void Keep(const std::filesystem::path& cache, const Key& hash,
            std::string_view content) override {
    // A file that is cut short fails its hash next time, so it need not be written atomically.
    std::error_code unwritable;
    std::filesystem::create_directories(cache, unwritable);
    std::ofstream(cache / ToHex(hash), std::ios::binary) << content;
  }
};

}  // namespace

AssetStore& DiskAssets() {
  static DiskAssetStore store;
  return store;
}

}  // namespace statecraft
