// Parts of the levels that bodies are tried in.

#pragma once

#include <string>
#include <vector>

#include "shared/base/format.h"
#include "tests/support/arena.h"

namespace statecraft {

inline constexpr const char* kFromAbove = "view = 'top_down'\nbuttons = ['jump', 'attack']\n";

/// A solid that is passable while its parameter `open` is set.
inline constexpr const char* kDoor = R"toml(
  body = "fixed"
  solid = true
  params = { open = false }
  states.it.step = [{ do = "body", solid = false, when = "open" }])toml";

inline std::vector<std::string> OpenGround(size_t width, size_t height) {
  return {height, std::string(width, '.')};
}

/// A Tiled object for a TestGame that has its rows, in metres with y up. "solid" makes a wall.
inline void AddObject(TestGame& game, const std::string& type, const Box& box) {
  game.objects.push_back(Format(R"({{"type": "{}", "x": {}, "y": {}, "width": {}, "height": {}}})",
                                type, box.low.x, static_cast<float>(game.rows.size()) - box.high.y,
                                box.Size().x, box.Size().y));
}

inline void AddPoint(TestGame& game, const std::string& type, Vec2 at) {
  AddObject(game, type, {at, at});
}

inline void AddPolygon(TestGame& game, const std::vector<Vec2>& corners) {
  std::vector<std::string> points;
  points.reserve(corners.size());
  for (const Vec2 at : corners) points.push_back(Format(R"({{"x": {}, "y": {}}})", at.x, -at.y));
  game.objects.push_back(Format(R"({{"type": "solid", "x": 0, "y": {}, "polygon": [{}]}})",
                                game.rows.size(), Join(points, ",")));
}

inline std::vector<Entity*> AllOf(Arena& arena, std::string_view kind) {
  std::vector<Entity*> all;
  for (const uint32_t slot : arena.room().present()) {
    if (arena.room().At(slot).kind->name == kind) all.push_back(&arena.room().At(slot));
  }
  return all;
}

/// How deep the two of them that overlap most do.
inline float DeepestOverlap(const std::vector<Entity*>& bodies) {
  float deepest = 0;
  for (const Entity* a : bodies) {
    for (const Entity* b : bodies) {
      const Vec2 gap = a->body.Centre() - b->body.Centre();
      const Vec2 depth = (a->body.shape.Size() + b->body.shape.Size()) * 0.5F -
                         Vec2{std::abs(gap.x), std::abs(gap.y)};
      if (a != b) deepest = std::max(deepest, std::min(depth.x, depth.y));
    }
  }
  return deepest;
}

inline float Uniform(Random& random, double low, double high) {
  return static_cast<float>(random.Between(low, high));
}

}  // namespace statecraft
