#include "tests/support/test_game.h"

#include <nlohmann/json.hpp>

#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr size_t kLargestFile = 1 << 20;

std::string MapOf(const TestGame& game) {
  const bool top_down = game.settings.contains("top_down");
  std::vector<int> walls;
  std::vector<int> low;
  std::vector<int> one_way;
  std::vector<int> ladders;
  json objects = json::array();
  for (size_t y = 0; y < game.rows.size(); ++y) {
    for (size_t x = 0; x < game.rows[y].size(); ++x) {
      const char cell = game.rows[y][x];
      walls.push_back(cell == '#' ? 1 : 0);
      low.push_back(cell == '=' ? 1 : 0);
      one_way.push_back(cell == '-' ? 1 : 0);
      ladders.push_back(cell == 'H' ? 1 : 0);
      const auto kind = game.kinds.lower_bound(std::string(1, cell));
      if (cell != 'P' && std::islower(cell) == 0) continue;
      objects.push_back({{"id", objects.size() + 1000},
                         {"type", cell == 'P' ? "player" : kind->first},
                         {"x", static_cast<double>(x) + 0.5},
                         {"y", static_cast<double>(y) + (top_down ? 0.5 : 1)}});
    }
  }
  for (const std::string& object : game.objects) objects.push_back(json::parse(object));
  const json low_properties =
      json::parse(R"([{"name": "solid", "value": true}, {"name": "height", "value": 0.5}])");
  return json{
      {"width", game.rows[0].size()},
      {"height", game.rows.size()},
      {"tilewidth", 1},
      {"tileheight", 1},
      {"tilesets",
       json::parse(R"([{"image": "", "tilewidth": 1, "tileheight": 1, "tilecount": 1}])")},
      {"layers",
       {{{"type", "tilelayer"}, {"name", "collision"}, {"data", walls}},
        {{"type", "tilelayer"}, {"name", "low"}, {"data", low}, {"properties", low_properties}},
        {{"type", "tilelayer"}, {"name", "one way"}, {"data", one_way}},
        {{"type", "tilelayer"}, {"name", "ladders"}, {"data", ladders}},
        {{"type", "objectgroup"}, {"objects", objects}}}}}
      .dump();
}

std::shared_ptr<const Game> LoadOrThrow(const fs::path& folder, const Registry& registry) {
  Problems problems;
  std::shared_ptr<const Game> game = LoadGame({folder}, registry, problems);
  if (!game) throw std::runtime_error(Join(problems.Lines(), "\n"));
  return game;
}

}  // namespace

std::string TestGame::Map() const { return MapOf(*this); }

void TestGame::WriteTo(const TempFolder& folder) const {
  folder.Write("game.toml", "map = \"map.tmj\"\n" + settings);
  folder.Write("map.tmj", MapOf(*this));
  folder.Write("kinds/player.toml", "size = [0.8, 1.6]\nhp = 100\n[states.idle]");
  for (const auto& [name, text] : kinds) folder.Write("kinds/" + name + ".toml", text);
  for (const auto& [name, text] : files) folder.Write(name, text);
}

std::shared_ptr<const Game> TestGame::Load(const Registry& registry) const {
  const TempFolder folder;
  WriteTo(folder);
  return LoadOrThrow(folder.path(), registry);
}

std::vector<std::string> TestGame::Check() const {
  const TempFolder folder;
  WriteTo(folder);
  Problems problems;
  LoadGame({folder.path()}, BuiltIns(), problems);
  std::vector<std::string> lines = problems.Lines();
  std::erase_if(lines, [](const std::string& line) { return line.contains(": note: "); });
  for (std::string& line : lines) line.erase(0, folder.path().string().size() + 1);
  return lines;
}

std::shared_ptr<const Game> LoadFromSource(const std::string& folder) {
  return LoadOrThrow(SourceFolder() / folder, BuiltIns());
}

TestGame BundledOn(const std::string& name, std::vector<std::string> rows) {
  const fs::path folder = SourceFolder() / "shared/games" / name;
  TestGame game{.settings = ReadFile(folder / "game.toml", kLargestFile), .rows = std::move(rows)};
  game.settings.replace(game.settings.find("map = "), 1, "#");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "kinds")) {
    game.kinds[entry.path().stem()] = ReadFile(entry, kLargestFile);
  }
  for (const char* part : {"art", "sounds"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / part))
      game.files[part / entry.path().filename()] = ReadFile(entry, kLargestFile);
  }
  return game;
}

}  // namespace statecraft
