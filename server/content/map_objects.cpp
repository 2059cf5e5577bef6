#include "server/content/map_objects.h"

#include <algorithm>
#include <numbers>

#include "shared/base/text.h"

namespace statecraft {
namespace {

using Shape = MapObject::Shape;

constexpr size_t kMostCorners = 4096;

// The corners about the object's position, in pixels, before rotation.
std::vector<Vec2> OutlineOf(const Field& field, const Tile* tile, const PixelSpace& space,
                            Shape& shape) {
  const Field points = field["polygon"] ? field["polygon"] : field["polyline"];
  std::vector<Vec2> corners;
  if (points) {
    shape = field["polygon"] ? Shape::kArea : Shape::kLine;
    for (const Field& point : points.Items()) corners.push_back(ReadPixels(point["x"], point["y"]));
    if (corners.size() > kMostCorners) points.Expected("at most 4096 points");
    if (!corners.empty() && corners.size() <= kMostCorners) return corners;
  }
  Vec2 size = ReadPixels(field["width"], field["height"]);
  if (tile != nullptr && size == Vec2{})
    size = {tile->size.x * space.tile_pixels.x, tile->size.y * space.tile_pixels.y};
  shape = size == Vec2{} || field["point"].Flag(false) ? Shape::kPoint : Shape::kArea;
  if (shape == Shape::kPoint) return {{}};
  if (field["ellipse"].Flag(false) || field["capsule"].Flag(false)) {
    constexpr int kSides = 16;
    const float radius = std::min(size.x, size.y) / 2;
    const Vec2 round = field["ellipse"].Flag(false) ? size * 0.5F : Vec2{radius, radius};
    for (int side = 0; side < kSides; ++side) {
      const Vec2 way =
          FromAngle((static_cast<float>(side) + 0.5F) * 2 * std::numbers::pi_v<float> / kSides);
      corners.push_back({(way.x > 0 ? size.x - round.x : round.x) + way.x * round.x,
                         (way.y > 0 ? size.y - round.y : round.y) + way.y * round.y});
    }
    return corners;
  }
  Vec2 bottom_left{0, size.y};
  if (tile != nullptr) {
    bottom_left = {(tile->offset.x / tile->size.x - tile->anchor.x) * size.x,
                   (tile->anchor.y - tile->offset.y / tile->size.y) * size.y};
  }
  return {bottom_left, bottom_left + Vec2{size.x, 0}, bottom_left + Vec2{size.x, -size.y},
          bottom_left + Vec2{0, -size.y}};
}

}  // namespace

Labels ReadLabels(const Field& field) {
  Labels labels{field["name"].Text(),
                field["class"].Text(),
                {.type = Node::Type::kTable, .place = field.place()},
                field.place()};
  if (labels.type.empty()) labels.type = field["type"].Text();
  const auto add = [&](const Field& value, const std::string& name) {
    Node& member = labels.properties.children.emplace_back(value.node());
    member.name = name;
    member.key = Fold(Trim(name));
  };
  // A table is the form from before Tiled 1.2.
  if (field["properties"].Is(Node::Type::kTable)) {
    for (const Field& value : field["properties"].Members()) add(value, value.name());
    return labels;
  }
  for (const Field& property : field["properties"].Items()) {
    if (property["value"]) add(property["value"], property["name"].Required().Text());
  }
  return labels;
}

std::filesystem::path PathIn(const Field& field) {
  std::string name = field.Text();
  if (name.empty()) return {};
  std::ranges::replace(name, '\\', '/');
  return (std::filesystem::path(*field.place().file).parent_path() / name).lexically_normal();
}

Vec2 ReadPixels(const Field& x, const Field& y) {
  return {static_cast<float>(x.Number(0, kPixelRange)),
          static_cast<float>(y.Number(0, kPixelRange))};
}

MapObject ReadMapObject(const Field& field, const Tile* tile, const PixelSpace& space) {
  MapObject object{ReadLabels(field)};
  object.id = field["id"].Whole(0);
  object.visible = field["visible"].Flag(true);
  if (tile != nullptr) {
    if (object.type.empty()) object.type = tile->type;
    Inherit(object.properties, tile->properties);
  }
  const Vec2 position = ReadPixels(field["x"], field["y"]);
  // In doubles, and rounded, so that a quarter turn leaves upright sides exactly upright.
  const double radians = field["rotation"].Number(0) * std::numbers::pi / 180;
  const auto exact = [](double value) { return static_cast<float>(std::round(value * 1e9) / 1e9); };
  const Vec2 turn{exact(std::cos(radians)), exact(std::sin(radians))};
  for (const Vec2 corner : OutlineOf(field, tile, space, object.shape)) {
    object.outline.push_back(space.ToMetres(position + Rotate(corner, turn)));
  }
  object.bounds = BoundsOf(object.outline);
  return object;
}

}  // namespace statecraft
