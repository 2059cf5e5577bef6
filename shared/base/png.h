#pragma once

// What both ends agree that a game's art may come to.

#include <cstdint>
#include <optional>
#include <string_view>

namespace statecraft {

inline constexpr size_t kLargestAsset = size_t{15} << 20;
inline constexpr size_t kLargestScenery = size_t{128} << 20;
inline constexpr size_t kMostAssetBytes = size_t{256} << 20;
inline constexpr size_t kMostAssets = 4096;
inline constexpr uint32_t kLongestImageSide = 8192;
inline constexpr size_t kMostImagePixels = size_t{256} << 20;

struct ImageSize {
  uint32_t width = 0;
  uint32_t height = 0;

  size_t pixels() const { return size_t{width} * height; }
};

/// From a PNG's header, so that an oversized one is refused before it is decoded. Nothing if it is
/// not a PNG, or is over kLongestImageSide.
inline std::optional<ImageSize> SizeOfPng(std::string_view file) {
  constexpr std::string_view kOpening("\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR", 16);
  if (file.size() < kOpening.size() + 8 || !file.starts_with(kOpening)) return std::nullopt;
  const auto number = [&](size_t at) {
    uint32_t value = 0;
    for (const char byte : file.substr(at, 4)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  };
  const ImageSize size{number(kOpening.size()), number(kOpening.size() + 4)};
  const bool fits =
      size.pixels() > 0 && size.width <= kLongestImageSide && size.height <= kLongestImageSide;
  return fits ? std::optional(size) : std::nullopt;
}

}  // namespace statecraft
