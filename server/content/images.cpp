#include "server/content/images.h"

#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {

namespace {

bool IsSound(std::string_view file) {
  const bool mp3_frame = file.size() > 1 && file[0] == '\xFF' && (file[1] & 0xE6) == 0xE2;
  return (file.starts_with("RIFF") && file.size() > 12 && file.substr(8, 4) == "WAVE") ||
         file.starts_with("OggS") || file.starts_with("fLaC") || file.starts_with("ID3") ||
         mp3_frame;
}

std::runtime_error PastLimit(const std::filesystem::path& path) {
  return std::runtime_error(path.string() + " takes the game past its limit of art");
}

}  // namespace

std::string Images::Read(const std::filesystem::path& path, Problems& problems) const {
  problems.paths().insert(path);
  if (std::filesystem::is_other(path))
    throw std::runtime_error(path.string() + " is not a plain file");
  std::string content = ReadFile(path, kLargestAsset);
  if (images_.size() + sounds_.size() + 1 == kMostAssets ||
      bytes_ + content.size() > kMostAssetBytes - kLargestAsset)
    throw PastLimit(path);
  return content;
}

std::optional<size_t> Images::AddSound(const std::filesystem::path& path, Place named_at,
                                       Problems& problems) {
  const auto [entry, is_new] = sound_indices_.try_emplace(path);
  if (!is_new) return entry->second;
  try {
    std::string sound = Read(path, problems);
    if (!IsSound(sound))
      throw std::runtime_error(path.string() + " is not a WAV, Ogg, MP3 or FLAC file");
    bytes_ += sound.size();
    entry->second = sounds_.size();
    sounds_.push_back(std::move(sound));
  } catch (const std::runtime_error& error) {
    problems.Note(named_at, std::string(error.what()) + "; it will not be played");
  }
  return entry->second;
}

void Images::Add(const std::filesystem::path& path, Place named_at, Problems& problems) {
  if (path.empty() || !indices_.try_emplace(path).second) return;
  try {
    std::string png = Read(path, problems);
    // This also keeps a map from handing any other file of the server's to its clients.
    const std::optional<ImageSize> size = SizeOfPng(png);
    if (!size) {
      throw std::runtime_error(
          Format("{} is not a PNG of at most {} pixels a side", path.string(), kLongestImageSide));
    }
    if (pixels_ + size->pixels() > kMostImagePixels) throw PastLimit(path);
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
