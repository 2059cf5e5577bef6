#include "client/core/downloads.h"

namespace statecraft {

Downloads::Downloads(std::vector<Catalog::Asset> assets, AssetStore* store,
                     std::filesystem::path cache)
    : assets_(std::move(assets)),
      store_(store),
      cache_(std::move(cache)),
      contents_(assets_.size()) {
  for (uint32_t index = 0; index < assets_.size(); ++index) {
    if (store_ != nullptr)
      contents_[index] = store_->Load(cache_, assets_[index].hash, assets_[index].size);
    if (HashOf(contents_[index]) == assets_[index].hash) continue;
    missing_.push_back(index);
    missing_bytes_ += assets_[index].size;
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
