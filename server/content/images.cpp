#include "server/content/images.h"

#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {

void Images::Add(const std::filesystem::path& path, Place named_at, Problems& problems) {
  if (path.empty() || !indices_.try_emplace(path).second) return;
  problems.paths().insert(path);
  try {
    if (std::filesystem::is_other(path))
      throw std::runtime_error(path.string() + " is not a plain file");
    std::string png = ReadFile(path, kLargestAsset);
    // This also keeps a map from handing any other file of the server's to its clients.
    const std::optional<ImageSize> size = SizeOfPng(png);
    if (!size) {
      throw std::runtime_error(
          Format("{} is not a PNG of at most {} pixels a side", path.string(), kLongestImageSide));
    }
    if (images_.size() + 1 == kMostAssets ||
        bytes_ + png.size() > kMostAssetBytes - kLargestAsset ||
        pixels_ + size->pixels() > kMostImagePixels) {
      throw std::runtime_error(path.string() + " takes the game past its limit of art");
    }
    bytes_ += png.size();
    pixels_ += size->pixels();
    indices_[path] = images_.size();
    images_.push_back({std::move(png), *size});
  } catch (const std::runtime_error& error) {
    problems.Note(named_at, std::string(error.what()) + "; it will not be drawn");
  }
}

std::optional<size_t> Images::IndexOf(const std::filesystem::path& path) const {
  const auto found = indices_.find(path);
  return found == indices_.end() ? std::nullopt : found->second;
}

}  // namespace statecraft
