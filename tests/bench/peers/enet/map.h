// A Tiled map, in metres, with y pointing down.
#pragma once

#include <box2d/box2d.h>

#include <string>
#include <vector>

struct Map {
  struct Box {
    int x, y, width, height;
  };

  explicit Map(const std::string& path);

  bool solid(float x, float y) const {
    return x < 0 || y < 0 || x >= width || y >= height || tiles[int(y) * width + int(x)];
  }

  int width, height;
  std::vector<uint8_t> tiles;
  std::vector<Box> boxes;  // the solid tiles, merged
  std::vector<b2Vec2> playerSpawns, monsterSpawns;
};
