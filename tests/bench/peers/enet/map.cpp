#include "map.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace {
// Grows each box across first, so that floors have no seams to catch on.
std::vector<Map::Box> mergeTiles(std::vector<uint8_t> left, int width, int height) {
  std::vector<Map::Box> boxes;
  auto at = [&](int x, int y) { return left.begin() + y * width + x; };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!*at(x, y)) continue;
      const int across = std::find(at(x, y), at(width, y), 0) - at(x, y);
      auto continues = [&](int row) {
        return row < height && std::count(at(x, row), at(x + across, row), 1) == across &&
               (x == 0 || !*at(x - 1, row)) && (x + across == width || !*at(x + across, row));
      };
      int down = 0;
      do std::fill_n(at(x, y + down), across, 0);
      while (continues(y + ++down));
      boxes.push_back({x, y, across, down});
    }
  }
  return boxes;
}
}  // namespace

Map::Map(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path);
  const auto json = nlohmann::json::parse(file);
  width = json.at("width");
  height = json.at("height");
  const float tileWidth = json.at("tilewidth"), tileHeight = json.at("tileheight");
  for (const auto& layer : json.at("layers")) {
    if (layer.at("name") == "collision")
      for (const auto& tile : layer.at("data")) tiles.push_back(tile != 0);
    for (const auto& object : layer.value("objects", nlohmann::json::array())) {
      const b2Vec2 feet{float(object.at("x")) / tileWidth, float(object.at("y")) / tileHeight};
      if (object.at("type") == "player") playerSpawns.push_back(feet);
      if (object.at("type") == "monster") monsterSpawns.push_back(feet);
    }
  }
  if (std::ssize(tiles) != width * height || playerSpawns.empty())
    throw std::runtime_error(path + " needs a collision layer and a player spawn");
  boxes = mergeTiles(tiles, width, height);
}
