#include <nlohmann/json.hpp>

#include "server/app/commands.h"
#include "server/content/documents.h"
#include "server/game/load_game.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json Describe(const TileMap& map) {
  Json json = {{"width", map.stated_width},
               {"height", map.stated_height},
               {"tile_size", {map.tile_pixels.x, map.tile_pixels.y}},
               {"tile_layers", Json::array()},
               {"object_layers", Json::array()}};
  size_t objects = 0;
  for (const MapLayer& layer : map.layers) {
    if (layer.holds == MapLayer::Type::kTiles) {
      json["tile_layers"].push_back(
          {{"name", layer.path},
           {"cells", layer.cells.size() - std::ranges::count(layer.cells, 0U)},
           {"flipped", std::ranges::count_if(
                           layer.cells, [](uint32_t cell) { return Cell::FlipsOf(cell) != 0; })}});
    } else if (layer.holds == MapLayer::Type::kObjects) {
      std::set<std::string> labels;
      for (const MapObject& object : layer.objects) labels.insert({object.type, object.name});
      labels.erase("");
      json["object_layers"].push_back(
          {{"name", layer.path}, {"objects", layer.objects.size()}, {"types_and_names", labels}});
      objects += layer.objects.size();
    }
  }
  json["objects"] = objects;
  return json;
}

Json Describe(const Sheet& sheet) {
  Json json = {
      {"frames", sheet.frames.size()}, {"clips", Json::array()}, {"slices", Json::array()}};
  for (const SheetClip& clip : sheet.clips) {
    json["clips"].push_back({{"name", clip.name},
                             {"pass_ms", clip.pass_ms},
                             {"play_ms", std::reduce(clip.frame_ms.begin(), clip.frame_ms.end())},
                             {"loops", !clip.one_shot}});
  }
  for (const SheetSlice& slice : sheet.slices) json["slices"].push_back(slice.name);
  return json;
}

std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void PrintForPeople(const Json& json) {
  for (const auto& [key, value] : json.items()) {
    if (!value.is_array() || value.empty() || !value[0].is_object()) {
      Print("{}: {}\n", key, Dump(value));
      continue;
    }
    Print("{}:\n", key);
    for (const Json& row : value) {
      std::string line = "  " + Dump(row["name"]);
      for (const auto& [name, cell] : row.items())
        line += name == "name" ? "" : Format("  {}: {}", name, Dump(cell));
      Print("{}\n", line);
    }
  }
}

// It draws what it can despite errors, since finding out why nothing is solid is one use of it.
int Draw(const GameSource& source, const std::string& file, const Registry& registry) {
  Problems problems;
  const std::shared_ptr<const Game> game = DraftGame(source, registry, problems);
  PrintProblems(problems);
  if (!game || game->maps.empty()) return 1;
  if (file.empty()) {
    Print("{}", DrawMap(*game));
  } else {
    WriteFile(file, DrawMap(*game));
  }
  return 0;
}

}  // namespace

int Inspect(const InspectOptions& options, const Registry& registry) {
  const bool is_game = !fs::is_regular_file(options.file) &&
                       (fs::is_directory(options.file) || !fs::path(options.file).has_extension());
  if (options.svg) {
    return Draw(is_game ? GameSource{FindGame(options.file)}
                        : GameSource{FindGame(options.game), options.file},
                *options.svg, registry);
  }
  Problems problems;
  std::optional<Json> json;
  if (is_game) {
    const std::shared_ptr<const Game> game =
        DraftGame({FindGame(options.file)}, registry, problems);
    if (game && !game->maps.empty()) json = Describe(*game->maps[0].source);
  } else if (const std::optional<Node> root =
                 ReadJsonOrXml(options.file, problems.StartOf(options.file), problems)) {
    if (root->Find("frames") != nullptr) {
      if (const std::optional<Sheet> sheet = ReadSheet(*root, problems)) json = Describe(*sheet);
    } else if (const std::optional<TileMap> map = ReadTileMap(*root, problems)) {
      json = Describe(*map);
    }
  }
  PrintProblems(problems);
  if (!json) return 1;
  if (options.json) {
    Print("{}\n", Dump(*json, 2));
  } else {
    PrintForPeople(*json);
  }
  return 0;
}

}  // namespace statecraft
