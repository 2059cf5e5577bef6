
#include "server/app/commands.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

const char* ColourOf(const Solid& solid) {
  if (solid.type == Solid::Type::kOneWay) return "#2e9e5b";
  if (solid.type == Solid::Type::kLadder) return "#d9a52b";
  return solid.height == kFullHeight ? "#46506b" : "#9aa6c4";
}

}  // namespace

std::string DrawMap(const Game& game) {
  constexpr float kWidthPixels = 1600;
  const Map& map = game.maps.front();
  const float unit = std::max(map.size.x, map.size.y) / 100;
  const Vec2 extent = map.size + Vec2{0, 3 * unit};
  std::string svg = Format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" width="{:.0f}" font-family="sans-serif" font-size="{}">)"
      "\n<rect width=\"100%\" height=\"100%\" fill=\"#f4f6fa\"/>\n",
      extent.x, extent.y, kWidthPixels * map.size.x / (100 * unit), 1.1F * unit);
  for (const Solid& solid : map.level->inner_solids()) {
    std::string points;
    for (const Vec2 corner : solid.outline)
      points += Format("{:g},{:g} ", corner.x, map.size.y - corner.y);
    svg += Format(R"(<polygon points="{0}" fill="{1}" stroke="{1}" stroke-width="{2:g}"/>)"
                  "\n",
                  points, ColourOf(solid), unit * (solid.outline.size() == 2 ? 0.25F : 0.03F));
  }
  const auto mark = [&](const Spawn& spawn, const char* colour, std::string_view label) {
    const Box box = ShapeOf(spawn.size == Vec2{} ? spawn.kind->size : spawn.size, game.top_down)
                        .Moved(spawn.feet);
    svg += Format(
        R"(<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" fill="{}" fill-opacity="0.7"/>)"
        R"(<text x="{:g}" y="{:g}" text-anchor="middle" fill="{}">{}</text>)"
        "\n",
        box.low.x, map.size.y - box.high.y, box.Size().x, box.Size().y, colour, box.Centre().x,
        map.size.y - box.high.y - unit / 4, colour, EscapeMarkup(label));
  };
  for (const Spawn& spawn : map.spawns) mark(spawn, "#d23f4c", spawn.kind->name);
  for (const Spawn& start : map.starts) {
    if (start.kind != nullptr) mark(start, "#1f6fe0", "start");
  }
  float x = unit;
  for (const auto& [label, solid] : {std::pair("solid", Solid{}),
                                     {"one-way", {.type = Solid::Type::kOneWay}},
                                     {"ladder", {.type = Solid::Type::kLadder}},
                                     {"low", {.height = 1}}}) {
    svg += Format(R"(<text x="{:g}" y="{:g}" fill="{}">■ {}</text>)"
                  "\n",
                  x, extent.y - unit, ColourOf(solid), label);
    x += 8 * unit;
  }
  return svg + "</svg>\n";
}

}  // namespace statecraft
