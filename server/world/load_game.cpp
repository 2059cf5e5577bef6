#include "server/world/load_game.h"

#include <fmt/core.h>

#include "server/content/kind_files.h"
#include "server/world/built_ins.h"
#include "server/world/kind_compiler.h"
#include "server/world/map_compiler.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

const std::vector<std::string>& WhoWords() {
  static const std::vector<std::string> words = {"self",    "target", "owner",   "attacker",
                                                 "enemies", "allies", "players", "everyone"};
  return words;
}

// Reports `name` unless it is plain text that is in neither list.
void CheckName(const Field& where, const std::string& name, std::span<const std::string> taken,
               std::span<const std::string> reserved) {
  if (name.empty() || !IsPlainText(name)) {
    where.Expected("a name");
  } else if (FindName(taken, name) || FindName(reserved, name)) {
    where.Error(fmt::format("the name '{}' is taken", name));
  }
}

void ReadButtons(const Field& field, Game& game) {
  static const std::vector<std::string> directions = {"left", "right", "up", "down"};
  const bool detailed = field.Is(Node::Type::kTable);
  const std::vector<Field> items = detailed ? field.Members() : field.Items();
  if (items.size() > kMostButtons)
    return field.Error(fmt::format("a game has at most {} buttons", kMostButtons));
  for (const Field& item : items) {
    Button button{.name = detailed ? item.name() : item.Text()};
    CheckName(item, button.name, NamesOf(game.buttons), directions);
    if (detailed) {
      Table table(item);
      button.buffer_steps = ToSteps(table["buffer"].Seconds(0, {0, 2}));
      for (const Field& key : table["bind"].Items()) button.bindings.push_back(key.Text());
      table.Finish();
    }
    game.buttons.push_back(std::move(button));
  }
}

void ReadTeams(Table& table, Game& game) {
  const std::vector<Field> items = table["teams"].Items();
  if (items.size() > kMostTeams)
    table["teams"].Error(fmt::format("a game has at most {} teams", kMostTeams));
  for (const Field& item : std::span(items).first(std::min(items.size(), kMostTeams))) {
    CheckName(item, item.Text(), game.teams, WhoWords());
    game.teams.push_back(item.Text());
  }
  if (game.teams.empty()) game.teams = {"heroes", "monsters"};
  for (const Field& item : table["player_teams"].Items()) {
    game.player_teams.push_back(item.Choice("team", game.teams).value_or(0));
  }
}

void ReadSettings(Table& table, const GameSource& source, Game& game) {
  static const std::vector<std::string> views = {"side", "top_down"};
  if (table["format"].Whole(kGameFormat, {1, 1e6}) > kGameFormat) {
    table["format"].Error(
        fmt::format("this game needs a newer server; this one reads format {}", kGameFormat));
  }
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(source.folder / "game.toml").parent_path();
  game.name = Printable(table["name"].Text(folder.filename().string()));
  game.top_down = table["view"].Choice("view", views) == 1;
  game.gravity = static_cast<float>(table["gravity"].Number(30, {0, 1000}));
  game.dead_zone = static_cast<float>(table["dead_zone"].Number(0.1, {0, 0.9}));
  game.room_size = table["room_size"].Whole(16, {1, 4096});
  game.spectators = table["spectators"].Whole(16, {0, 4096});
  game.spawn_limit = table["spawn_limit"].Whole(2000, {0, 100'000});
  constexpr double kLongestRewind = static_cast<double>(kLongestRewindSteps) / kStepsPerSecond;
  game.rewind_steps =
      ToSteps(table["lag_compensation"].Seconds(kLongestRewind, {0, kLongestRewind}));
  if (table["view_range"]) game.view = table["view_range"].Pair({1, 1}, {1, 10'000});
  ReadButtons(table["buttons"], game);
  ReadTeams(table, game);
}

NameLists ListNames(const Game& game, const std::optional<TileMap>& map) {
  NameLists names = {{"button", NamesOf(game.buttons)},
                     {"team", game.teams},
                     {"kind", NamesOf(game.kinds)},
                     {"who", WhoWords()},
                     {"place", Destination::Words()}};
  const auto append = [&](const char* sort, const std::vector<std::string>& more) {
    names[sort].insert(names[sort].end(), more.begin(), more.end());
  };
  append("who", game.teams);
  append("who", names["kind"]);
  names["group"].assign(names["who"].begin() + static_cast<int>(Who::Type::kEnemies),
                        names["who"].end());
  if (map) append("place", PlaceNames(*map));
  std::set<std::pair<std::string_view, std::string>> seen;
  const auto add = [&](const char* sort, const std::string& name) {
    if (seen.emplace(sort, Fold(name)).second) names[sort].push_back(name);
  };
  for (const Kind& kind : game.kinds) {
    for (const Parameter& parameter : kind.behaviour.parameters) {
      using enum Parameter::Type;
      if (parameter.type != kCooldown) add("parameter", parameter.name);
      if (parameter.type == kTrigger) add("trigger", parameter.name);
      if (parameter.type == kTrigger || parameter.type == kBool) add("flag", parameter.name);
    }
  }
  return names;
}

const Kind* FindPlayer(const Field& field, const Game& game) {
  const std::vector<std::string> names = NamesOf(game.kinds);
  const std::optional<size_t> index =
      field ? field.Choice("kind", names) : FindName(names, "player");
  if (!field && !index && !names.empty()) {
    field.Error(
        R"(there is no kinds/player.toml; add one, or name the players' kind: player = "hero")");
  }
  return index ? &game.kinds[*index] : nullptr;
}

}  // namespace

std::shared_ptr<const Game> DraftGame(const GameSource& source, const Vocabulary& vocabulary,
                                      Problems& problems) {
  const std::filesystem::path path = source.folder / "game.toml";
  const Place start = problems.StartOf(path.string());
  const std::optional<Node> root = ReadToml(path, start, problems);
  if (!root) return nullptr;
  auto game = std::make_shared<Game>();
  Table table(Field(*root, problems));
  ReadSettings(table, source, *game);

  std::optional<TileMap> map;
  const Field map_file = table["map"];
  if (!source.map.empty()) {
    map = ReadTileMap(source.map, problems.StartOf(source.map.string()), problems);
  } else if (map_file.Required()) {
    map = ReadTileMap(source.folder / map_file.Text(), map_file.place(), problems);
  }

  const std::vector<KindFile> files = ReadKindFiles(source.folder, start, problems);
  std::deque<KindCompiler> compilers;
  for (const KindFile& file : files) {
    Kind& kind = game->kinds.emplace_back();
    kind.name = file.name;
    kind.index = game->kinds.size() - 1;
    if (file.root.type == Node::Type::kNothing) continue;
    compilers.emplace_back(Field(file.root, problems), vocabulary, kind);
  }
  game->player = FindPlayer(table["player"], *game);
  game->pixels_per_metre = static_cast<float>(
      table["pixels_per_metre"].Number(map ? map->tile_pixels.x : 1, {0.1, 1e5}));
  const MapRules rules = MapRules::Read(table, NamesOf(game->kinds));
  table.Finish();
  const NameLists names = ListNames(*game, map);
  for (KindCompiler& compiler : compilers) compiler.Finish(*game, source.folder, names);

  if (!map) return game;
  game->maps.push_back(
      CompileMap(std::make_shared<const TileMap>(std::move(*map)), rules, *game, problems));
  for (const Kind& kind : game->kinds)
    game->images.Add(kind.sheet.image, kind.sheet.place, problems);
  for (const Tile& tile : game->maps[0].source->tiles)
    game->images.Add(tile.image, tile.place, problems);
  return game;
}

std::shared_ptr<const Game> LoadGame(const GameSource& source, const Vocabulary& vocabulary,
                                     Problems& problems) {
  std::shared_ptr<const Game> game = DraftGame(source, vocabulary, problems);
  return problems.errors() == 0 ? game : nullptr;
}

}  // namespace statecraft
