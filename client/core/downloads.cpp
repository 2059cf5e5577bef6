#include "client/core/downloads.h"

namespace statecraft {

Downloads::Downloads(const std::vector<Catalog::Asset>& assets, AssetStore* store,
                     std::filesystem::path cache)
    : assets_(assets), store_(store), cache_(std::move(cache)), contents_(assets.size()) {
  for (uint32_t index = 0; index < assets.size(); ++index) {
    if (store_ != nullptr)
      contents_[index] = store_->Load(cache_, assets[index].hash, assets[index].size);
    if (HashOf(contents_[index]) == assets[index].hash) continue;
    missing_.push_back(index);
    missing_bytes_ += assets[index].size;
  }
}

bool Downloads::Take(std::string content) {
  if (done()) return false;
  const Catalog::Asset& asset = assets_[missing_[taken_]];
  if (content.size() != asset.size || HashOf(content) != asset.hash) return false;
  if (store_ != nullptr) store_->Keep(cache_, asset.hash, content);
  taken_bytes_ += content.size();
  contents_[missing_[taken_++]] = std::move(content);
  return true;
}

}  // namespace statecraft
