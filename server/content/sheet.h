#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/content/tile_map.h"
#include "shared/motion/sheet_clip.h"

namespace statecraft {

struct SheetFrame {
  /// In the image.
  PixelRect source;
  /// Where that goes in the sprite's canvas, from its top left corner, and the canvas's size.
  int trim_x = 0;
  int trim_y = 0;
  int canvas_width = 0;
  int canvas_height = 0;
};

/// A named rectangle of the canvas, which may move from frame to frame.
struct SheetSlice {
  struct Key {
    /// It holds from this frame until the next key.
    uint32_t frame = 0;
    PixelRect bounds;
  };

  std::string name;
  std::vector<Key> keys;
};

struct Sheet {
  Place place;
  std::filesystem::path image;
  std::vector<SheetFrame> frames;
  std::vector<SheetClip> clips;
  std::vector<SheetSlice> slices;
};

/// Reads Aseprite's JSON export, in its hash or array form.
std::optional<Sheet> ReadSheet(const std::filesystem::path& path, Place named_at,
                               Problems& problems);
std::optional<Sheet> ReadSheet(const Node& root, Problems& problems);

}  // namespace statecraft
