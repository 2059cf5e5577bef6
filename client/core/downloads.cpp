#include "client/core/downloads.h"

#include <fstream>

#include "shared/platform/files.h"

namespace statecraft {

Downloads::Downloads(const std::vector<Catalog::Asset>& assets, std::filesystem::path cache_folder)
    : assets_(assets), folder_(std::move(cache_folder)), contents_(assets.size()) {
  for (uint32_t index = 0; index < assets.size(); ++index) {
    try {
      contents_[index] = ReadFile(folder_ / ToHex(assets[index].hash), assets[index].size);
    } catch (const std::runtime_error&) {
      contents_[index].clear();
    }
    if (HashOf(contents_[index]) == assets[index].hash) continue;
    missing_.push_back(index);
    missing_bytes_ += assets[index].size;
  }
}

bool Downloads::Take(std::string content) {
  if (done()) return false;
  const Catalog::Asset& asset = assets_[missing_[taken_]];
  if (content.size() != asset.size || HashOf(content) != asset.hash) return false;
  // A file that is cut short fails its hash next time, so it need not be written atomically.
  std::error_code unwritable;
  std::filesystem::create_directories(folder_, unwritable);
  std::ofstream(folder_ / ToHex(asset.hash), std::ios::binary) << content;
  taken_bytes_ += content.size();
  contents_[missing_[taken_++]] = std::move(content);
  return true;
}

}  // namespace statecraft
