#include "server/content/tile_map.h"

#include <charconv>
#include <utility>

#include "server/content/cell_data.h"
#include "server/content/documents.h"
#include "server/content/tilesets.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr int kLongestSide = 8192;
constexpr size_t kMostCells = size_t{64} << 20;
// Inheritance copies, so a small file could otherwise fill the memory.
constexpr size_t kMostParts = 4'000'000;
constexpr size_t kLongestTemplateChain = 16;

// A piece of a tile layer, in tiles, y down.
struct Chunk {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  explicit Chunk(const Field& field)
      : x(field["x"].Whole(0, {-1e6, 1e6})),
        y(field["y"].Whole(0, {-1e6, 1e6})),
        width(field["width"].Required().Whole(1, {1, kLongestSide})),
        height(field["height"].Required().Whole(1, {1, kLongestSide})) {}
};

std::optional<uint32_t> ReadColour(const Field& field) {
  const std::string text = field.Text();
  uint32_t colour = 0;
  if (text.size() < 6 ||
      std::from_chars(&text[text.size() - 6], text.data() + text.size(), colour, 16).ec !=
          std::errc()) {
    return std::nullopt;
  }
  return colour;
}

// A limit on a total over the whole map, which is reported once, where it is passed.
struct Budget {
  size_t most;
  /// With a place for `most`.
  const char* complaint;
  size_t spent = 0;

  bool Afford(size_t amount, const Field& where) {
    if (spent > most) return false;
    spent += amount;
    if (spent > most) where.Error(FormatArguments(complaint, std::make_format_args(most)));
    return spent <= most;
  }
};

class MapReader {
 public:
  MapReader(const Field& file, TileMap& map) : map_(map), infinite_(file["infinite"].Flag(false)) {
    const Range side{infinite_ ? 0.0 : 1.0, infinite_ ? 1e9 : kLongestSide};
    map.place = file.place();
    map.width = map.stated_width = file["width"].Required().Whole(1, side);
    map.height = map.stated_height = file["height"].Required().Whole(1, side);
    map.tile_pixels = {static_cast<float>(file["tilewidth"].Required().Number(1, {1, 1e5})),
                       static_cast<float>(file["tileheight"].Required().Number(1, {1, 1e5}))};
    map.background = ReadColour(file["backgroundcolor"]);
    if (infinite_) MeasureExtent(file);
    tilesets_.emplace(file, files_, map);
  }

  void Read(const Field& file) {
    ReadLayers(file["layers"], {});
    tilesets_->Finish();
    map_.files = files_.paths();
  }

 private:
  void AddChunks(const Field& layers, Vec2 group_offset, std::vector<Vec2>& corners) const {
    for (const Field& layer : layers.Items()) {
      const Vec2 offset = OffsetOf(layer, group_offset);
      for (const Field& field : layer["chunks"].Items()) {
        const Chunk chunk(field);
        corners.push_back({static_cast<float>(chunk.x), static_cast<float>(chunk.y)});
        corners.push_back({static_cast<float>(chunk.x + chunk.width),
                           static_cast<float>(chunk.y + chunk.height)});
      }
      for (const Field& object : layer["objects"].Items()) {
        const PixelSpace space{map_.tile_pixels, offset};
        const Vec2 at = space.ToMetres(ReadPixels(object["x"], object["y"]));
        const Vec2 tile{std::floor(at.x), std::floor(-at.y)};
        corners.insert(corners.end(), {tile, tile + Vec2{1, 1}});
        // Where a tile object reaches depends on its tileset, which has not been read yet.
        if (object["gid"]) continue;
        const Box box = ReadMapObject(object, nullptr, space).bounds;
        corners.push_back({std::floor(box.low.x), std::floor(-box.high.y)});
        corners.push_back({std::ceil(box.high.x), std::ceil(-box.low.y)});
      }
      AddChunks(layer["layers"], offset, corners);
    }
  }

  void MeasureExtent(const Field& file) {
    std::vector<Vec2> corners;
    AddChunks(file["layers"], {}, corners);
    const Box extent = corners.empty() ? Box{{}, {1, 1}} : BoundsOf(corners);
    left_ = static_cast<int>(extent.low.x);
    top_ = static_cast<int>(extent.low.y);
    map_.width = static_cast<int>(extent.Size().x);
    map_.height = static_cast<int>(extent.Size().y);
    if (map_.width > kLongestSide || map_.height > kLongestSide) {
      file.Error(Format("the map spans {} x {} tiles; the limit is {} a side", map_.width,
                        map_.height, kLongestSide));
    }
  }

  void ReadLayers(const Field& layers, const MapLayer& group) {
    for (const Field& field : layers.Items()) {
      const std::string type = field["type"].Text();
      MapLayer layer{ReadLabels(field)};
      layer.type = field["class"].Text(group.type);
      Inherit(layer.properties, group.properties);
      if (!parts_.Afford(SizeOf(layer.properties), field)) return;
      layer.path = group.path + layer.name;
      layer.visible = group.visible && field["visible"].Flag(true);
      layer.opacity = group.opacity * static_cast<float>(field["opacity"].Number(1, {0, 1}));
      layer.offset = OffsetOf(field, group.offset);
      const PixelSpace space{
          map_.tile_pixels,
          layer.offset + Vec2{static_cast<float>(-left_), static_cast<float>(map_.height + top_)}};
      if (type == "group") {
        layer.path += "/";
        ReadLayers(field["layers"], layer);
        continue;
      }
      if (type == "tilelayer") {
        ReadTiles(field, layer);
      } else if (type == "imagelayer") {
        ReadImage(field, space, layer);
      } else {
        layer.holds = MapLayer::Type::kObjects;
        for (const Field& source : field["objects"].Items()) {
          const MapObject& object = layer.objects.emplace_back(ReadObject(source, space));
          if (!parts_.Afford(SizeOf(object.properties) + object.outline.size(), source)) return;
        }
      }
      map_.layers.push_back(std::move(layer));
    }
  }

  static size_t SizeOf(const Node& node) {
    size_t size = 1 + node.text.size() / sizeof(Node);
    for (const Node& child : node.children) size += SizeOf(child);
    return size;
  }

  Vec2 OffsetOf(const Field& layer, Vec2 group_offset) const {
    return PixelSpace{map_.tile_pixels, group_offset}.ToMetres(
        ReadPixels(layer["offsetx"], layer["offsety"]));
  }

  void ReadTiles(const Field& field, MapLayer& layer) {
    const size_t area = static_cast<size_t>(map_.width) * map_.height;
    if (!cells_.Afford(area, field)) return;
    layer.cells.resize(area);
    const auto paste = [&](const Field& data, int x, int y, int width, int height) {
      uint32_t last_gid = 0;
      uint32_t cell = 0;
      const size_t errors = field.problems().errors();
      const std::vector<uint32_t> gids =
          ReadCells(data, field, static_cast<size_t>(width) * height);
      for (size_t i = 0; i < gids.size(); ++i) {
        if (gids[i] == 0) continue;
        if (std::exchange(last_gid, gids[i]) != gids[i]) cell = tilesets_->CellOf(gids[i], data);
        if (field.problems().errors() > errors) return;
        layer.cells[(y + i / width) * map_.width + x + i % width] = cell;
      }
    };
    if (!infinite_) return paste(field["data"], 0, 0, map_.width, map_.height);
    size_t covered = 0;
    for (const Field& piece : field["chunks"].Items()) {
      const Chunk chunk(piece);
      covered += static_cast<size_t>(chunk.width) * chunk.height;
      if (covered > area) return piece.Error("the chunks overlap");
      paste(piece["data"], chunk.x - left_, chunk.y - top_, chunk.width, chunk.height);
    }
  }

  // The image becomes a tile of its own, of unknown size unless the file states it.
  void ReadImage(const Field& field, const PixelSpace& space, MapLayer& layer) {
    layer.holds = MapLayer::Type::kImage;
    if (field["image"].Text().empty()) return;
    Tile tile;
    tile.image = PathIn(field["image"]);
    tile.place = field.place();
    map_.tiles.push_back(std::move(tile));
    MapObject picture;
    picture.cell = Cell::Of(map_.tiles.size() - 1);
    picture.outline = {space.origin};
    layer.objects.push_back(std::move(picture));
  }

  uint32_t CellOf(const Field& gid, const std::optional<Field>& template_tileset) {
    const auto number = static_cast<uint32_t>(gid.Number(0, {0, UINT32_MAX}));
    return template_tileset ? tilesets_->CellOf(number, *template_tileset, gid)
                            : tilesets_->CellOf(number, gid);
  }

  MapObject ReadObject(const Field& field, const PixelSpace& space) {
    Problems& problems = field.problems();
    uint32_t cell = field["gid"] ? CellOf(field["gid"], std::nullopt) : 0;
    std::vector<const Node*> bases;
    for (Field at = field; at["template"];) {
      const Node* file = files_.Open(at["template"]);
      const Node* base = file != nullptr ? file->Find("object") : nullptr;
      if (file != nullptr && base == nullptr)
        at["template"].Error("this file is not a template: it has no object");
      if (base == nullptr) break;
      if (std::ranges::contains(bases, base) || bases.size() == kLongestTemplateChain) {
        at["template"].Error("this template leads back to itself, or through more than 16 others");
        break;
      }
      bases.push_back(base);
      at = Field(*base, problems);
      if (cell == 0 && at["gid"]) cell = CellOf(at["gid"], Field(*file, problems)["tileset"]);
    }
    std::optional<Node> merged;
    if (!bases.empty()) merged = Merge(field, bases);
    MapObject object = ReadMapObject(merged ? Field(*merged, problems) : field,
                                     cell != 0 ? &map_.TileOf(cell) : nullptr, space);
    object.cell = cell;
    return object;
  }

  // The object with whatever its templates have and it lacks. Properties merge by name.
  static Node Merge(const Field& object, const std::vector<const Node*>& bases) {
    Node merged = object.node();
    Node properties = ReadLabels(object).properties;
    for (const Node* base : bases) {
      Inherit(properties, ReadLabels(Field(*base, object.problems())).properties);
      Inherit(merged, *base);
    }
    properties.key = "properties";
    merged.children.insert(merged.children.begin(), std::move(properties));
    return merged;
  }

  TileMap& map_;
  bool infinite_;
  /// The first column and row of an infinite map.
  int left_ = 0;
  int top_ = 0;
  Budget cells_{kMostCells, "the layers have more than {} cells in all"};
  Budget parts_{kMostParts, "the map has more than {} properties and points, with those inherited"};
  TiledFiles files_;
  std::optional<Tilesets> tilesets_;
};

}  // namespace

std::optional<TileMap> ReadTileMap(const Node& root, Problems& problems) {
  const size_t errors = problems.errors();
  const Field file(root, problems);
  if (!file["width"] || !file["tilewidth"]) {
    file.Error("this is not a Tiled map: it has no width and tile size");
    return std::nullopt;
  }
  if (const std::string way = Fold(file["orientation"].Text("orthogonal")); way != "orthogonal") {
    file["orientation"].Error(Format("this map is {}; only orthogonal maps are supported", way));
    return std::nullopt;
  }
  TileMap map;
  MapReader reader(file, map);
  if (problems.errors() == errors) reader.Read(file);
  return problems.errors() == errors ? std::optional(std::move(map)) : std::nullopt;
}

std::optional<TileMap> ReadTileMap(const std::filesystem::path& path, Place named_at,
                                   Problems& problems) {
  const std::optional<Node> root = ReadJsonOrXml(path, named_at, problems);
  return root ? ReadTileMap(*root, problems) : std::nullopt;
}

}  // namespace statecraft
