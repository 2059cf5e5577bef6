#include "server/content/tilesets.h"

#include "server/content/documents.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr uint32_t kIdBits = 0x0FFFFFFF;
constexpr size_t kMostTiles = 65'536;
constexpr size_t kMostFrames = 1024;
constexpr Range kImagePixels{0, 1e6};

uint32_t FirstGid(const Field& reference) { return reference["firstgid"].Whole(1, {1, kIdBits}); }

Vec2 AnchorOf(const Field& alignment) {
  const std::string name = alignment.Text("unspecified");
  if (name == "unspecified") return {};
  return {name.ends_with("left")    ? 0
          : name.ends_with("right") ? 1
                                    : 0.5F,
          name.starts_with("bottom") ? 0
          : name.starts_with("top")  ? 1
                                     : 0.5F};
}

// Where a tile is in a tileset that is one image. Nothing if there is no such tile.
std::optional<PixelRect> PlaceInGrid(const Field& set, int64_t id) {
  const int width = set["tilewidth"].Required().Whole(1, {1, kImagePixels.most});
  const int height = set["tileheight"].Required().Whole(1, {1, kImagePixels.most});
  const int margin = set["margin"].Whole(0, kImagePixels);
  const int spacing = set["spacing"].Whole(0, kImagePixels);
  const auto fit = [&](const char* key, int size) -> int64_t {
    return (set[key].Whole(0, kImagePixels) - margin + spacing) / (size + spacing);
  };
  // Old files state neither count, and some not even the image's size.
  const int64_t columns =
      std::max<int64_t>(set["columns"] ? set["columns"].Whole(1) : fit("imagewidth", width), 1);
  const int64_t count = set["tilecount"]     ? set["tilecount"].Whole(0)
                        : set["imageheight"] ? columns * fit("imageheight", height)
                                             : kIdBits;
  if (id >= count) return std::nullopt;
  const auto at = [&](int64_t cells, int size) {
    return static_cast<int>(std::min<int64_t>(margin + cells * (size + spacing), 1 << 24));
  };
  return PixelRect{at(id % columns, width), at(id / columns, height), width, height};
}

}  // namespace

const Node* TiledFiles::Open(const Field& name) {
  const auto [file, is_new] = files_.try_emplace(PathIn(name));
  if (is_new) file->second = ReadJsonOrXml(file->first, name.place(), name.problems());
  return file->second ? &*file->second : nullptr;
}

std::vector<std::filesystem::path> TiledFiles::paths() const {
  std::vector<std::filesystem::path> paths;
  paths.reserve(files_.size());
  for (const auto& [path, node] : files_) paths.push_back(path);
  return paths;
}

Tilesets::Tilesets(const Field& map_file, TiledFiles& files, TileMap& map)
    : files_(files), map_(map), problems_(map_file.problems()) {
  for (const Field& reference : map_file["tilesets"].Items())
    by_first_gid_[FirstGid(reference)] = &SetFor(reference);
}

Tilesets::Set& Tilesets::SetFor(const Field& reference) {
  const Node* node = reference["source"] ? files_.Open(reference["source"]) : &reference.node();
  const auto [entry, is_new] = sets_.try_emplace(node, Set{node});
  if (!is_new || node == nullptr) return entry->second;
  const Field tiles = Field(*node, problems_)["tiles"];
  // A table by id is the form from before Tiled 1.2.
  const bool by_id = tiles.Is(Node::Type::kTable);
  for (const Field& tile : by_id ? tiles.Members() : tiles.Items()) {
    const double id = by_id ? ParseNumber(tile.name()).value_or(0) : tile["id"].Whole(0);
    entry->second.details[static_cast<uint32_t>(std::clamp<double>(id, 0, kIdBits))] = &tile.node();
  }
  return entry->second;
}

uint32_t Tilesets::CellOf(uint32_t gid, const Field& where) {
  if ((gid & kIdBits) == 0) return 0;
  const auto after = by_first_gid_.upper_bound(gid & kIdBits);
  if (after != by_first_gid_.begin())
    return Use(*std::prev(after)->second, gid, std::prev(after)->first, where);
  where.Error(Format("the tile id {} is in none of the tilesets", gid & kIdBits));
  return 0;
}

uint32_t Tilesets::CellOf(uint32_t gid, const Field& template_tileset, const Field& where) {
  return template_tileset.Required()
             ? Use(SetFor(template_tileset), gid, FirstGid(template_tileset), where)
             : 0;
}

uint32_t Tilesets::Use(Set& set, uint32_t gid, uint32_t first_gid, const Field& where) {
  if (set.node == nullptr) return 0;
  const uint32_t id = (gid & kIdBits) - first_gid;
  const uint32_t flips = gid >> 29;
  if (const auto known = set.used.find(id); known != set.used.end()) return known->second | flips;
  std::optional<Tile> tile = map_.tiles.size() < kMostTiles ? ReadTile(set, id) : std::nullopt;
  if (!tile) {
    where.Error(map_.tiles.size() < kMostTiles
                    ? Format("the tile id {} is out of range for the tileset '{}'", gid & kIdBits,
                             Field(*set.node, problems_)["name"].Text())
                    : Format("a map uses at most {} different tiles", kMostTiles));
    return 0;
  }
  map_.tiles.push_back(std::move(*tile));
  const uint32_t cell = set.used[id] = Cell::Of(map_.tiles.size() - 1);
  return cell | flips;
}

std::optional<Tile> Tilesets::ReadTile(const Set& set, uint32_t id) const {
  const Field file(*set.node, problems_);
  const auto found = set.details.find(id);
  const Node blank{.type = Node::Type::kTable, .place = file.place()};
  const Field detail(found != set.details.end() ? *found->second : blank, problems_);
  Tile tile{ReadLabels(detail)};
  const std::string id_text = std::to_string(id);
  const Field old_properties = file["tileproperties"][id_text];
  if (old_properties) {
    Node holder{
        .type = Node::Type::kTable, .place = file.place(), .children = {old_properties.node()}};
    holder.children[0].key = "properties";
    tile.properties = ReadLabels(Field(holder, problems_)).properties;
  }
  if (file["image"]) {
    const std::optional<PixelRect> source = PlaceInGrid(file, id);
    if (!source) return std::nullopt;
    tile.source = *source;
    tile.image = PathIn(file["image"]);
  } else {
    if (found == set.details.end()) return std::nullopt;
    const auto side = [&](const char* own, const char* whole, const char* usual) {
      return detail[own].Whole(
          detail[whole].Whole(file[usual].Whole(1, kImagePixels), kImagePixels), kImagePixels);
    };
    tile.source = {detail["x"].Whole(0, kImagePixels), detail["y"].Whole(0, kImagePixels),
                   std::max(1, side("width", "imagewidth", "tilewidth")),
                   std::max(1, side("height", "imageheight", "tileheight"))};
    if (detail["image"]) tile.image = PathIn(detail["image"]);
  }
  const Vec2 pixels{static_cast<float>(tile.source.width), static_cast<float>(tile.source.height)};
  const PixelSpace scale{file["tilerendersize"].Text() == "grid" ? pixels : map_.tile_pixels};
  tile.size = scale.ToMetres({pixels.x, -pixels.y});
  tile.offset = scale.ToMetres(ReadPixels(file["tileoffset"]["x"], file["tileoffset"]["y"]));
  tile.anchor = AnchorOf(file["objectalignment"]);
  for (const Field& shape : detail["objectgroup"]["objects"].Items()) {
    tile.shapes.push_back(ReadMapObject(shape, nullptr, {scale.tile_pixels, {0, tile.size.y}}));
  }
  // Until Finish, a frame's cell holds its local id.
  for (const Field& frame : detail["animation"].Items()) {
    if (tile.animation.size() == kMostFrames) break;
    tile.animation.push_back({static_cast<uint32_t>(frame["tileid"].Whole(0, {0, kIdBits - 1})),
                              frame["duration"].Whole(100, {0, 1e7})});
  }
  return tile;
}

void Tilesets::Finish() {
  for (auto& [node, set] : sets_) {
    // Tiles that only frames bring in are stills, whatever animation they have of their own.
    const std::map<uint32_t, uint32_t> placed(set.used.begin(), set.used.end());
    for (const auto& [id, cell] : placed) {
      std::vector<Tile::Frame> frames = map_.TileOf(cell).animation;
      for (Tile::Frame& frame : frames)
        frame.cell = Use(set, frame.cell + 1, 1, Field(*node, problems_));
      map_.tiles[Cell::IndexOf(cell)].animation = std::move(frames);
    }
    for (const auto& [id, cell] : set.used) {
      if (!placed.contains(id)) map_.tiles[Cell::IndexOf(cell)].animation.clear();
    }
  }
}

}  // namespace statecraft
