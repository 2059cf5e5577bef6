#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "server/content/map_objects.h"

namespace statecraft {

/// The files that a map refers to, each read once.
class TiledFiles {
 public:
  /// The file that `name` names. Null, after reporting why, if it cannot be read.
  const Node* Open(const Field& name);
  std::vector<std::filesystem::path> paths() const;

 private:
  std::map<std::filesystem::path, std::optional<Node>> files_;
};

/// Looks up a map's global tile ids, and adds each tile that is used to the map.
class Tilesets {
 public:
  Tilesets(const Field& map_file, TiledFiles& files, TileMap& map);

  /// The Cell for an id with its flips. An id that is in no tileset is reported at `where`.
  uint32_t CellOf(uint32_t gid, const Field& where);
  /// The same for an id in a template, which counts from the template's own tileset.
  uint32_t CellOf(uint32_t gid, const Field& template_tileset, const Field& where);

  /// Adds the tiles that animations show. Call once, after the last CellOf.
  void Finish();

 private:
  struct Set {
    /// Null if its file could not be read.
    const Node* node = nullptr;
    std::map<uint32_t, const Node*> details;
    /// Cells without flips, by local id.
    std::unordered_map<uint32_t, uint32_t> used;
  };

  Set& SetFor(const Field& reference);
  uint32_t Use(Set& set, uint32_t gid, uint32_t first_gid, const Field& where);
  std::optional<Tile> ReadTile(const Set& set, uint32_t id) const;

  TiledFiles& files_;
  TileMap& map_;
  Problems& problems_;
  std::map<const Node*, Set> sets_;
  std::map<uint32_t, Set*> by_first_gid_;
};

}  // namespace statecraft
