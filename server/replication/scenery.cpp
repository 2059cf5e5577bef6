#include "server/replication/scenery.h"

#include <zlib.h>

#include "proto/scenery.pb.h"
#include "server/game/map_selectors.h"

namespace statecraft {
namespace {

constexpr uint32_t kUsualBackground = 0x2B2F3E;

void Describe(const Game& game, const std::filesystem::path& image, const PixelRect& source,
              const Box& place, wire::Picture& out) {
  if (const std::optional<size_t> index = game.images.IndexOf(image)) out.set_image(*index + 1);
  out.set_x(source.x);
  out.set_y(source.y);
  out.set_width(source.width);
  out.set_height(source.height);
  out.set_left(place.low.x);
  out.set_bottom(place.low.y);
  out.set_right(place.high.x);
  out.set_top(place.high.y);
}

void DescribeTile(const Game& game, const TileMap& map, Tile tile, wire::Picture& out) {
  const std::optional<size_t> image = game.images.IndexOf(tile.image);
  // An image layer's picture is the whole file.
  if (image && tile.source.width == 0) {
    const ImageSize size = game.images.all()[*image].size;
    tile.source = {0, 0, static_cast<int>(size.width), static_cast<int>(size.height)};
    tile.size = {static_cast<float>(size.width) / map.tile_pixels.x,
                 static_cast<float>(size.height) / map.tile_pixels.y};
  }
  Describe(game, tile.image, tile.source, Box{{}, tile.size}.Moved(tile.offset), out);
  for (const Tile::Frame& frame : tile.animation) {
    out.add_animation(Cell::IndexOf(frame.cell));
    out.add_animation(frame.ms);
  }
}

bool IsFront(const MapLayer& layer) {
  if (const Node* property = layer.properties.Find("front")) return property->number != 0;
  const std::string name = Plain(layer.name);
  return name.starts_with("fore") || name.starts_with("front") || name.starts_with("above");
}

void DescribeLayer(const Map& map, const MapLayer& layer, wire::Scenery& scenery) {
  wire::SceneryLayer& out = *scenery.add_layers();
  out.mutable_cells()->Add(layer.cells.begin(), layer.cells.end());
  out.set_offset_x(layer.offset.x);
  out.set_offset_y(layer.offset.y);
  out.set_opacity(layer.opacity);
  out.set_front(IsFront(layer));
  for (const MapObject& object : layer.objects) {
    if (object.cell == 0 || !object.visible || map.spawning_objects.contains(&object)) continue;
    std::vector<Vec2> at = object.outline;
    if (layer.holds == MapLayer::Type::kImage) {
      const wire::Picture& picture = scenery.tiles(static_cast<int>(Cell::IndexOf(object.cell)));
      at = Solid::CornersOf({at[0] - Vec2{0, picture.top()}, at[0] + Vec2{picture.right(), 0}});
    }
    if (at.size() != 4) continue;
    wire::SceneryLayer::Prop& prop = *out.add_props();
    prop.set_cell(object.cell);
    for (const float number : {at[0].x, at[0].y, at[1].x, at[1].y, at[3].x, at[3].y})
      prop.add_corners(number);
  }
}

void DescribeSprites(const Game& game, const Kind& kind, wire::Sprites& out) {
  if (!game.images.IndexOf(kind.sheet.image)) return;
  for (const SheetFrame& frame : kind.sheet.frames) {
    const Box place = kind.CanvasToFeet(
        frame, {frame.trim_x, frame.trim_y, frame.source.width, frame.source.height});
    Describe(game, kind.sheet.image, frame.source, place, *out.add_frames());
  }
  for (const Clip& clip : kind.behaviour.clips)
    out.add_clips()->mutable_frames()->Add(clip.frames.begin(), clip.frames.end());
}

void DescribeSolid(const Solid& solid, wire::Outline& out) {
  out.set_type(solid.height != kFullHeight ? wire::Outline::LOW
                                           : static_cast<wire::Outline::Type>(solid.type));
  for (const Vec2 corner : solid.outline) {
    out.add_corners(corner.x);
    out.add_corners(corner.y);
  }
}

std::string Compress(const std::string& plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  if (plain.size() > kLargestScenery ||
      compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(plain.data()), plain.size(), Z_BEST_SPEED) != Z_OK ||
      size > kLargestAsset) {
    throw std::runtime_error(
        "the map's visible layers are over the limit of 128 MiB, or 15 MiB when compressed");
  }
  packed.resize(size);
  return packed;
}

}  // namespace

std::string EncodeScenery(const Game& game, const Map& map) {
  const TileMap& source = *map.source;
  wire::Scenery scenery;
  scenery.set_background(source.background.value_or(kUsualBackground));
  scenery.set_pixels_per_metre(source.tile_pixels.x);
  for (const Tile& tile : source.tiles) DescribeTile(game, source, tile, *scenery.add_tiles());
  for (const MapLayer& layer : source.layers) {
    if (layer.visible) DescribeLayer(map, layer, scenery);
  }
  for (const Kind& kind : game.kinds) DescribeSprites(game, kind, *scenery.add_sprites());
  for (const Solid& solid : map.level->inner_solids()) DescribeSolid(solid, *scenery.add_solids());

  return Compress(scenery.SerializeAsString());
}

}  // namespace statecraft
