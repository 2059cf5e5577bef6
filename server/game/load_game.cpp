#include "server/game/load_game.h"

#include "server/content/kind_files.h"
#include "server/game/commands.h"
#include "server/game/kind_compiler.h"
#include "server/game/map_compiler.h"
#include "server/game/script_loader.h"
#include "server/game/tile_properties.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data_file/data_file.h"

namespace statecraft {
namespace {

// Reports `name` unless it is plain text that is in neither list.
void CheckName(const Field& where, const std::string& name, std::span<const std::string> taken,
               std::span<const std::string> reserved) {
  if (name.empty() || !IsPlainText(name)) {
    where.Expected("a name");
  } else if (FindName(taken, name) || FindName(reserved, name)) {
    where.Error(Format("the name '{}' is taken", name));
  }
}

void ReadButtons(const Field& field, Game& game) {
  static const std::vector<std::string> directions = {"left", "right", "up", "down"};
  const bool detailed = field.Is(Node::Type::kTable);
  const std::vector<Field> items = detailed ? field.Members() : field.Items();
  if (items.size() > kMostButtons)
    return field.Error(Format("a game has at most {} buttons", kMostButtons));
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
    table["teams"].Error(Format("a game has at most {} teams", kMostTeams));
  for (const Field& item : std::span(items).first(std::min(items.size(), kMostTeams))) {
    CheckName(item, item.Text(), game.teams, WhoNames::Words());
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
        Format("this game needs a newer server; this one reads format {}", kGameFormat));
  }
  game.name =
      Printable(table["name"].Text(source.name.empty() ? FolderName(source.folder) : source.name));
  game.top_down = table["view"].Choice("view", views) == 1;
  game.gravity = static_cast<float>(table["gravity"].Number(30, {0, 1000}));
  game.dead_zone = static_cast<float>(table["dead_zone"].Number(0.1, {0, 0.9}));
  game.room_size = table["room_size"].Whole(16, {1, 4096});
  game.spectators = table["spectators"].Whole(16, {0, 4096});
  game.spawn_limit = table["spawn_limit"].Whole(2000, {0, 100'000});
  game.predict = table["predict"].Flag(false);
  constexpr double kLongestRewind = static_cast<double>(kLongestRewindSteps) / kStepsPerSecond;
  game.rewind_steps = ToSteps(
      table["lag_compensation"].Seconds(game.predict ? kLongestRewind : 0.25, {0, kLongestRewind}));
  if (table["view_range"]) game.view = table["view_range"].Pair({1, 1}, {1, 10'000});
  game.fog = table["fog"].Flag(false);
  game.load_steps = ToSteps(table["load_time"].Seconds(10, {0, 120}));
  ReadButtons(table["buttons"], game);
  ReadTeams(table, game);
}

struct NamedMap {
  std::string name;
  std::optional<TileMap> tiles;
};

std::vector<NamedMap> ReadMaps(Table& table, const GameSource& source) {
  constexpr size_t kMostMaps = 256;
  Problems& problems = table.field().problems();
  std::vector<Field> files = table["maps"].Items();
  files.insert(files.begin(), source.map.empty() ? table["map"].Required() : table["map"]);
  if (files.size() > kMostMaps)
    table["maps"].Error(Format("a game has at most {} maps", kMostMaps));
  std::vector<NamedMap> maps;
  for (const Field& file : std::span(files).first(std::min(files.size(), kMostMaps))) {
    const std::filesystem::path path = file.Text(source.map.string());
    NamedMap map{Printable(path.stem().string())};
    if (FindName(NamesOf(maps), map.name)) file.Error(Format("two maps are called '{}'", map.name));
    if (maps.empty() && !source.map.empty()) {
      map.tiles = ReadTileMap(source.map, problems.StartOf(source.map.string()), problems);
    } else if (file) {
      map.tiles = ReadTileMap(source.folder / path, file.place(), problems);
    }
    maps.push_back(std::move(map));
  }
  return maps;
}

NameLists ListNames(const Game& game, const std::vector<NamedMap>& maps) {
  NameLists names = {{"button", NamesOf(game.buttons)}, {"team", game.teams},
                     {"kind", NamesOf(game.kinds)},     {"map", NamesOf(maps)},
                     {"who", WhoNames::Words()},        {"place", PlaceWords()}};
  const auto append = [&](const char* sort, const std::vector<std::string>& more) {
    names[sort].insert(names[sort].end(), more.begin(), more.end());
  };
  append("who", game.teams);
  append("who", names["kind"]);
  append("who", game.families);
  names["object"];
  names["tile property"];
  names["group"].assign(names["who"].begin() + WhoNames::kFirstGroup, names["who"].end());
  std::set<std::pair<std::string_view, std::string>> seen;
  const auto add = [&](const char* sort, const std::string& name) {
    if (seen.emplace(sort, Fold(name)).second) names[sort].push_back(name);
  };
  for (const NamedMap& map : maps) {
    std::vector<std::string>& objects = names[ObjectsOf(map.name)];
    if (map.tiles) objects = PlaceNames(*map.tiles);
    for (const std::string& name : objects) add("object", name);
    if (!map.tiles) continue;
    for (const std::string& name : TilePropertyNames(*map.tiles)) add("tile property", name);
  }
  append("place", names["object"]);
  for (const Kind& kind : game.kinds) {
    for (const Parameter& parameter : kind.behaviour.parameters) {
      using enum Parameter::Type;
      if (parameter.type != kCooldown)
        add(parameter.is_content() ? "content" : "parameter", parameter.name);
      if (parameter.secret) add("secret", parameter.name);
      if (parameter.type == kTrigger) add("trigger", parameter.name);
      if (parameter.type == kTrigger || parameter.type == kBool) add("flag", parameter.name);
    }
  }
  return names;
}

void WarnOfHiddenKinds(const Game& game, Place place, Problems& problems) {
  for (const std::vector<std::string>& names : {NamesOf(game.kinds), game.families}) {
    for (const std::string& name : names) {
      if (FindName(game.teams, name) || FindName(WhoNames::Words(), name))
        problems.Warn(
            place, Format("as a group or a 'who', '{}' does not mean the kind of that name", name));
    }
  }
}

const Kind* FindPlayer(const Field& field, const Game& game) {
  const std::vector<std::string> names = NamesOf(game.kinds);
  const std::optional<size_t> index =
      field ? field.Choice("kind", names) : FindName(names, "player");
  if (!field && !index && !names.empty()) {
    field.Error(
        R"(there is no kinds/player.toml; add one, or name the players' kind: player = "hero")");
  }
  if (index && game.kinds[*index].is_room) field.Error("the players' kind cannot be the room");
  return index ? &game.kinds[*index] : nullptr;
}

// Finds each kind's states for the shared names, and reports the names that nobody could have.
void LinkSharedNames(Game& game, const NameLists& names, Problems& problems) {
  SharedNames& shared_names = game.shared_names;
  for (Kind& kind : game.kinds) {
    for (const std::string& state : shared_names.states)
      kind.behaviour.named_states.push_back(kind.behaviour.FindState(state));
  }
  for (const SharedNames::Use& use : std::exchange(shared_names.uses, {})) {
    const auto has = [&](const Kind& kind) {
      return use.is_state ? kind.behaviour.named_states[use.index].has_value()
                          : kind.behaviour.named[use.index] != nullptr;
    };
    const Who who = game.Group(use.group.value_or(0));
    const bool named = who.names_kinds();
    if (std::ranges::any_of(game.kinds, [&](const Kind& it) {
          return (named ? it.Is(who) : !it.is_room) && has(it);
        }))
      continue;
    const std::string& name =
        use.is_state ? shared_names.states[use.index] : names.at("parameter")[use.index];
    const bool rooms = !named && game.room != nullptr && has(*game.room);
    problems.Error(use.place, Format("{} {} '{}'{}",
                                     named ? "'" + names.at("group")[*use.group] + "' has no"
                                           : "no character has the",
                                     use.is_state ? "state" : "parameter", name,
                                     rooms ? "; for the room's, use room(...)" : ""));
  }
}

void NoteFeatures(Game& game) {
  for (const Kind& kind : game.kinds) {
    game.changes_bodies = game.changes_bodies || kind.changes_body;
    game.varies_hp = game.varies_hp || kind.hp_formula;
    for (const uint16_t index : kind.shared_contents) {
      game.shares_contents = true;
      game.publishes_contents =
          game.publishes_contents || kind.is_room ||
          kind.behaviour.parameters[index].sharing == Parameter::Sharing::kEveryone;
    }
  }
}

// A value goes from kind to kind by name, so they must agree on how long it lasts.
void CheckKeptValues(const Game& game, Place place, Problems& problems) {
  std::map<std::string, std::pair<const Kind*, bool>> first;
  for (const Kind& kind : game.kinds) {
    for (const Parameter& it : kind.behaviour.parameters) {
      if (!it.kept) continue;
      const auto [other, saved] = first.try_emplace(it.key, &kind, it.saved).first->second;
      if (saved != it.saved)
        problems.Error(
            place, Format("'{}' is saved by '{}' but only kept by '{}'; give both 'save = true'",
                          it.name, (saved ? other : &kind)->name, (saved ? &kind : other)->name));
    }
  }
}

}  // namespace

std::string FolderName(const std::filesystem::path& folder) {
  return std::filesystem::weakly_canonical(folder / "game.toml").parent_path().filename();
}

std::shared_ptr<const Game> DraftGame(const GameSource& source, const Vocabulary& vocabulary,
                                      Problems& problems) {
  const std::filesystem::path path = source.folder / "game.toml";
  const Place start = problems.StartOf(path.string());
  const std::optional<Node> root = ReadToml(path, start, problems);
  if (!root) return nullptr;
  auto game = std::make_shared<Game>();
  Table table(Field(*root, problems));
  ReadSettings(table, source, *game);

  std::vector<NamedMap> maps = ReadMaps(table, source);
  const std::vector<std::string> commands = ReadCommands(table["commands"], *game);

  const std::vector<KindFile> files = ReadKindFiles(source.folder, start, problems);
  std::optional<ScriptLoader> scripts;
  if (source.for_tests ||
      std::ranges::any_of(files, [](const KindFile& it) { return !it.scripts.empty(); })) {
    scripts.emplace(source.folder, start, problems);
    scripts->scripts().kinds.reserve(files.size());
  }
  std::deque<KindCompiler> compilers;
  for (const KindFile& file : files) {
    Kind& kind = game->kinds.emplace_back();
    kind.name = file.name;
    kind.index = game->kinds.size() - 1;
    for (const std::string& family : file.families) {
      kind.families.push_back(FindName(game->families, family).value_or(game->families.size()));
      if (kind.families.back() == game->families.size()) game->families.push_back(family);
    }
    kind.is_room = Fold(kind.name) == "room";
    if (kind.is_room) game->room = &kind;
    std::vector<std::string> functions =
        scripts ? scripts->AddKind(file) : std::vector<std::string>();
    if (file.root.type == Node::Type::kNothing) continue;
    compilers.emplace_back(Field(file.root, problems), vocabulary, game->shared_names, kind);
    if (scripts) compilers.back().UseScripts(scripts->scripts().kinds.back(), std::move(functions));
    game->saves = game->saves || std::ranges::any_of(kind.behaviour.parameters, &Parameter::saved);
  }
  game->player = FindPlayer(table["player"], *game);
  game->pixels_per_metre = static_cast<float>(table["pixels_per_metre"].Number(
      maps[0].tiles ? maps[0].tiles->tile_pixels.x : 1, {0.1, 1e5}));
  MapRules rules = MapRules::Read(table, NamesOf(game->kinds));
  rules.shared = maps.size() > 1;
  table.Finish();
  NameLists names = ListNames(*game, maps);
  WarnOfHiddenKinds(*game, start, problems);
  names["command"] = commands;
  game->places = names["object"];
  for (KindCompiler& compiler : compilers) compiler.Finish(*game, source.folder, names);
  if (scripts) game->scripts = scripts->Finish(vocabulary, names);
  NoteFeatures(*game);
  Behaviour nobodys;
  Scope scope{vocabulary.senses(), nobodys, game->shared_names, names};
  CompileCommands(table["commands"], *game, scope);
  CheckKeptValues(*game, start, problems);
  if (problems.errors() == 0) LinkSharedNames(*game, names, problems);

  for (Kind& kind : game->kinds) {
    game->images.Add(kind.sheet.image, kind.sheet.place, problems);
    for (Cue& cue : kind.cues) cue.sound = game->images.AddSound(cue.file, cue.place, problems);
  }
  for (NamedMap& map : maps) {
    if (!map.tiles) return game;
    game->maps.push_back(CompileMap(std::make_shared<const TileMap>(std::move(*map.tiles)), rules,
                                    *game, names, problems));
    game->maps.back().name = map.name;
    for (const Tile& tile : game->maps.back().source->tiles)
      game->images.Add(tile.image, tile.place, problems);
  }
  return game;
}

std::shared_ptr<const Game> LoadGame(const GameSource& source, const Vocabulary& vocabulary,
                                     Problems& problems) {
  std::shared_ptr<const Game> game = DraftGame(source, vocabulary, problems);
  return problems.errors() == 0 ? game : nullptr;
}

}  // namespace statecraft
