#include "client/replica/scenery.h"

#include <zlib.h>

#include <array>
#include <utility>

#include "proto/scenery.pb.h"
#include "shared/base/cell.h"
#include "shared/base/png.h"
#include "shared/transport/packet.h"

namespace statecraft {
namespace {

void RequireOfArt(bool holds, const char* part) {
  if (!holds)
    throw std::runtime_error(std::string("the server's art has a wrong or oversized ") + part);
}

bool Sane(float number) { return std::abs(number) <= 1e8F; }

std::string Expand(const std::string& packed) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size())};
  RequireOfArt(inflateInit(&stream) == Z_OK, "encoding");
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string plain;
  std::array<char, 1 << 16> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    RequireOfArt((status == Z_OK || status == Z_STREAM_END) && stream.total_out <= kLargestScenery,
                 "map");
    plain.append(piece.data(), piece.size() - stream.avail_out);
  }
  return plain;
}

Scenery::Picture ReadPicture(const wire::Picture& it, const wire::Scenery& scenery, size_t images) {
  RequireOfArt(it.image() <= images && Sane(it.left()) && Sane(it.bottom()) && Sane(it.right()) &&
                   Sane(it.top()),
               "picture");
  for (const int pixels : {it.x(), it.y(), it.width(), it.height()})
    RequireOfArt(pixels >= -(1 << 25) && pixels <= 1 << 25, "picture");
  RequireOfArt(it.animation_size() % 2 == 0 && it.animation_size() <= 2048, "tile animation");
  Scenery::Picture read{it.image(),  it.x(),
                        it.y(),      it.width(),
                        it.height(), {{it.left(), it.bottom()}, {it.right(), it.top()}}};
  for (int i = 0; i < it.animation_size(); i += 2) {
    RequireOfArt(std::cmp_less(it.animation(i), scenery.tiles_size()), "tile animation");
    read.animation.push_back({it.animation(i), it.animation(i + 1)});
  }
  return read;
}

Scenery::Layer ReadSceneryLayer(const wire::SceneryLayer& layer, const wire::Scenery& scenery,
                                const Catalog& catalog) {
  const auto known = [&](uint32_t cell) {
    return cell >= Cell::Of(0) && Cell::IndexOf(cell) < static_cast<size_t>(scenery.tiles_size());
  };
  const auto cells =
      static_cast<int64_t>(catalog.map_size.x) * static_cast<int64_t>(catalog.map_size.y);
  RequireOfArt(layer.cells().empty() || layer.cells_size() == cells, "layer");
  RequireOfArt(Sane(layer.offset_x()) && Sane(layer.offset_y()) && layer.opacity() >= 0 &&
                   layer.opacity() <= 1,
               "layer");
  for (const uint32_t cell : layer.cells()) RequireOfArt(cell == 0 || known(cell), "tile index");
  Scenery::Layer read{.cells = {layer.cells().begin(), layer.cells().end()},
                      .offset = {layer.offset_x(), layer.offset_y()},
                      .opacity = layer.opacity(),
                      .front = layer.front()};
  for (const wire::SceneryLayer::Prop& prop : layer.props()) {
    RequireOfArt(
        known(prop.cell()) && prop.corners_size() == 6 && std::ranges::all_of(prop.corners(), Sane),
        "object");
    const Vec2 corner{prop.corners(0), prop.corners(1)};
    read.props.push_back({prop.cell(), corner, Vec2{prop.corners(2), prop.corners(3)} - corner,
                          Vec2{prop.corners(4), prop.corners(5)} - corner});
  }
  return read;
}

Scenery::Sprites ReadSprites(const wire::Sprites& sprites, const Catalog::Kind& kind,
                             const wire::Scenery& scenery, size_t images) {
  Scenery::Sprites read;
  for (const wire::Picture& frame : sprites.frames())
    read.frames.push_back(ReadPicture(frame, scenery, images));
  RequireOfArt(sprites.clips().empty() || sprites.clips_size() == std::ssize(kind.clips),
               "number of clips");
  for (int i = 0; i < sprites.clips_size(); ++i) {
    const auto& frames = sprites.clips(i).frames();
    RequireOfArt(frames.empty() || frames.size() == std::ssize(kind.clips[i].frame_ms), "clip");
    for (const uint32_t frame : frames) RequireOfArt(frame < read.frames.size(), "frame index");
    read.clips.emplace_back(frames.begin(), frames.end());
  }
  return read;
}

Scenery::Outline ReadOutline(const wire::Outline& solid) {
  RequireOfArt(solid.corners_size() >= 4 && solid.corners_size() <= 16 &&
                   solid.corners_size() % 2 == 0 && std::ranges::all_of(solid.corners(), Sane) &&
                   wire::Outline::Type_IsValid(solid.type()),
               "outline");
  Scenery::Outline read{static_cast<Scenery::Outline::Type>(solid.type())};
  for (int i = 0; i < solid.corners_size(); i += 2)
    read.corners.push_back({solid.corners(i), solid.corners(i + 1)});
  return read;
}

}  // namespace

Scenery DecodeScenery(const Catalog& catalog, const std::vector<std::string>& assets) {
  const size_t images = std::min(assets.size() - 1, catalog.images);
  size_t pixels = 0;
  for (const std::string& image : std::span(assets).subspan(1, images)) {
    const std::optional<ImageSize> size = SizeOfPng(image);
    RequireOfArt(size && (pixels += size->pixels()) <= kMostImagePixels, "image");
  }
  wire::Scenery scenery;
  RequireOfArt(Parse(AsBytes(Expand(assets[0])), scenery), "encoding");
  RequireOfArt(scenery.pixels_per_metre() >= 1 && Sane(scenery.pixels_per_metre()), "scale");
  RequireOfArt(scenery.sprites_size() == std::ssize(catalog.kinds), "number of kinds");
  Scenery read{scenery.background(), scenery.pixels_per_metre()};
  for (const wire::Picture& tile : scenery.tiles())
    read.tiles.push_back(ReadPicture(tile, scenery, images));
  for (const wire::SceneryLayer& layer : scenery.layers())
    read.layers.push_back(ReadSceneryLayer(layer, scenery, catalog));
  for (int kind = 0; kind < scenery.sprites_size(); ++kind)
    read.sprites.push_back(
        ReadSprites(scenery.sprites(kind), catalog.kinds[kind], scenery, images));
  for (const wire::Outline& solid : scenery.solids()) read.solids.push_back(ReadOutline(solid));
  return read;
}

}  // namespace statecraft
