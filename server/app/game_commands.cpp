
#include "server/app/commands.h"
#include "server/game/load_game.h"
#include "server/game_tests/test_stage.h"
#include "server/replication/rules.h"
#include "server/scripting/type_definitions.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {

namespace fs = std::filesystem;

fs::path SharedFolder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/statecraft";
}

fs::path FindGame(const std::string& game) {
  fs::path given = game;
  if (fs::is_regular_file(given / "game.toml")) return given;
  if (given.filename() == "game.toml" && fs::is_regular_file(given)) return given.parent_path();
  const fs::path bundled = SharedFolder() / "games";
  std::vector<std::string> names;
  std::error_code none_bundled;
  for (const fs::directory_entry& entry : fs::directory_iterator(bundled, none_bundled)) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  if (const std::optional<size_t> index = FindName(names, game))
    return fs::canonical(bundled / names[*index]);
  if (fs::is_directory(given))
    throw std::runtime_error(Format("the folder {} has no game.toml", game));
  throw std::runtime_error(
      Format("there is no game '{}': it is not a folder, nor a bundled game ({})", Printable(game),
             Join(names, ", ")));
}

void PrintProblems(const Problems& problems) {
  for (const std::string& line : problems.Lines()) Print(stderr, "{}\n", line);
}

std::shared_ptr<const Game> OpenGame(const GameChoice& choice, const Registry& registry,
                                     bool for_tests) {
  Problems problems;
  std::shared_ptr<const Game> game =
      LoadGame({FindGame(choice.game), choice.map, "", for_tests}, registry, problems);
  PrintProblems(problems);
  return game;
}

int RunTests(const GameChoice& choice, const GameTestOptions& options, const Registry& registry) {
  const std::shared_ptr<const Game> game = OpenGame(choice, registry, true);
  return game && RunGameTests(game, FindGame(choice.game), options) ? 0 : 1;
}

int PrintTypes(const GameChoice& choice, const Registry& registry) {
  const std::shared_ptr<const Game> game = OpenGame(choice, registry, true);
  if (game) Print("{}{}", TypeDefinitions(*game), TestStage::TypeDefinitions());
  return game ? 0 : 1;
}

int Check(const GameChoice& choice, const Registry& registry) {
  Problems problems;
  const std::shared_ptr<const Game> game =
      LoadGame({FindGame(choice.game), choice.map}, registry, problems);
  const std::vector<std::string> lines = problems.Lines();
  for (const std::string& line : lines) Print("{}\n", line);
  if (problems.any()) return 1;
  Print("{} is sound. Kinds: {}.\n", game->name, game->kinds.size());
  for (const Map& map : game->maps)
    Print("The map {}: {} x {}. Starts: {}. Entities: {}.\n", map.name, map.size.x, map.size.y,
          map.starts.size(), map.spawns.size());
  for (const Kind& kind : game->kinds) {
    if (!kind.prediction) continue;
    Print("Clients predict '{}'{}\n", kind.name,
          kind.prediction->notes.empty() ? "." : ", but for these:");
    for (const std::string& note : kind.prediction->notes) Print("  {}\n", note);
  }
  for (const Map& map : game->maps) {
    if (game->predict && EncodeRules(*game, map).empty())
      Print("Nothing is predicted on the map {}, whose solids are too many to send.\n", map.name);
  }
  return 0;
}

int Graph(const Game& game, const std::string& kind, GraphFormat format) {
  const std::vector<std::string> names = NamesOf(game.kinds);
  const std::optional<size_t> index = FindName(names, kind);
  if (!index) throw std::runtime_error(UnknownName("kind", kind, names));
  Print("{}", DrawGraph(game.kinds[*index].behaviour, format));
  return 0;
}

}  // namespace statecraft
