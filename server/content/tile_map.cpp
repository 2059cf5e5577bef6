#include "server/content/tile_map.h"

#include <fmt/core.h>

#include "server/content/field.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr double kLongestSide = 8192;
constexpr size_t kMostCells = size_t{64} << 20;
constexpr Range kPixels{-1e7, 1e7};

Node ReadProperties(const Field& owner) {
  Node table{.type = Node::Type::kTable, .place = owner.place()};
  for (const Field& property : owner["properties"].Items()) {
    if (!property["value"]) continue;
    Node& member = table.children.emplace_back(property["value"].node());
    member.name = property["name"].Required().Text();
    member.key = Fold(Trim(member.name));
  }
  return table;
}

class MapReader {
 public:
  explicit MapReader(const Field& file) {
    map_.place = file.place();
    map_.width = file["width"].Required().Whole(1, {1, kLongestSide});
    map_.height = file["height"].Required().Whole(1, {1, kLongestSide});
    tile_pixels_ = {static_cast<float>(file["tilewidth"].Required().Number(1, {1, 1e5})),
                    static_cast<float>(file["tileheight"].Required().Number(1, {1, 1e5}))};
    if (const std::string way = file["orientation"].Text("orthogonal"); way != "orthogonal") {
      file["orientation"].Error(fmt::format("{} maps are not supported, only orthogonal", way));
    } else if (file["infinite"].Flag(false)) {
      file["infinite"].Error("infinite maps are not supported; untick Infinite in Map Properties");
    } else {
      ReadLayers(file["layers"].Required(), {});
    }
  }

  TileMap Take() { return std::move(map_); }

 private:
  Vec2 Metres(const Field& x, const Field& y) const {
    return {static_cast<float>(x.Number(0, kPixels)) / tile_pixels_.x,
            static_cast<float>(y.Number(0, kPixels)) / tile_pixels_.y};
  }

  void ReadLayers(const Field& layers, Vec2 outer_offset) {
    for (const Field& layer : layers.Items()) {
      const Vec2 offset = outer_offset + Metres(layer["offsetx"], layer["offsety"]);
      if (layer["type"].Text() == "tilelayer") ReadTiles(layer);
      for (const Field& object : layer["objects"].Items()) ReadObject(object, offset);
      ReadLayers(layer["layers"], offset);
    }
  }

  void ReadTiles(const Field& layer) {
    const Field data = layer["data"];
    const size_t cells = static_cast<size_t>(map_.width) * map_.height;
    if (!data.Is(Node::Type::kList) || data.node().cells.size() != cells) {
      return data.Expected(fmt::format("{} tile ids (set Tile Layer Format to CSV)", cells));
    }
    if ((map_.tile_layers.size() + 1) * cells > kMostCells) {
      return data.Error(fmt::format("the layers have more than {} cells in all", kMostCells));
    }
    map_.tile_layers.push_back(
        {layer["name"].Text(), layer.place(), data.node().cells, ReadProperties(layer)});
  }

  void ReadObject(const Field& object, Vec2 offset) {
    const Vec2 size = Metres(object["width"], object["height"]);
    Vec2 top_left = offset + Metres(object["x"], object["y"]);
    // A tile object is placed by its bottom edge.
    if (object["gid"]) top_left.y -= size.y;
    top_left.y = static_cast<float>(map_.height) - top_left.y;
    map_.objects.push_back({.id = object["id"].Whole(0),
                            .name = object["name"].Text(),
                            .type = object["class"].Text(object["type"].Text()),
                            .place = object.place(),
                            .bounds = Box::Spanning(top_left, top_left + Vec2{size.x, -size.y}),
                            .properties = ReadProperties(object)});
  }

  TileMap map_;
  Vec2 tile_pixels_;
};

}  // namespace

std::optional<TileMap> ReadTileMap(const std::filesystem::path& path, Place named_at,
                                   Problems& problems) {
  const size_t errors = problems.errors();
  const std::optional<Node> root = ReadJson(path, named_at, problems);
  if (!root) return std::nullopt;
  MapReader reader(Field(*root, problems));
  return problems.errors() == errors ? std::optional(reader.Take()) : std::nullopt;
}

}  // namespace statecraft
