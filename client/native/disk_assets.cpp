#include "client/native/disk_assets.h"

#include <algorithm>
#include <fstream>
#include <functional>
#include <tuple>
#include <vector>

#include "shared/platform/files.h"

namespace statecraft {

namespace fs = std::filesystem;

std::string DiskAssetStore::Load(const fs::path& cache, const Key& hash, size_t size) {
  try {
    std::error_code unwritable;
    fs::last_write_time(cache / ToHex(hash), fs::file_time_type::clock::now(), unwritable);
    return ReadFile(cache / ToHex(hash), size);
  } catch (const std::runtime_error&) {
    return {};
  }
}

void DiskAssetStore::Keep(const fs::path& cache, const Key& hash, std::string_view content) {
  // A file that is cut short fails its hash next time, so it need not be written atomically.
  std::error_code unwritable;
  fs::create_directories(cache, unwritable);
  std::ofstream(cache / ToHex(hash), std::ios::binary) << content;
  written_ += content.size();
  if (written_ < most_bytes_ / 32) return;
  written_ = 0;
  Trim(cache);
}

void DiskAssetStore::Trim(const fs::path& cache) const {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
  // Another client may be doing the same.
  std::error_code gone;
  for (fs::directory_iterator it(cache, gone), end; it != end; it.increment(gone)) {
    const uintmax_t size = it->file_size(gone);
    if (!gone && KeyFromHex(ToUtf8(it->path().filename())))
      files.emplace_back(it->last_write_time(gone), size, it->path());
  }
  std::ranges::sort(files, std::greater());
  for (uintmax_t total = 0; const auto& [used, size, path] : files) {
    total += size;
    if (total > most_bytes_) fs::remove(path, gone);
  }
}

AssetStore& DiskAssets() {
  static DiskAssetStore store;
  return store;
}

}  // namespace statecraft
