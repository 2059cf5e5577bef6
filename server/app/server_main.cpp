#include "server/app/server_main.h"

#include "server/app/commands.h"
#include "server/host/commons.h"
#include "shared/program/program.h"

namespace statecraft {
namespace {

CLI::Option* AddGameOptions(CLI::App& command, GameChoice& choice) {
  command.add_option("--map", choice.map, "A Tiled map to use in place of the game's own")
      ->type_name("FILE");
  return command.add_option("GAME", choice.game, "A game's folder, or a bundled game's name");
}

void AddServeOptions(CLI::App& app, ServeOptions& options) {
  options = {.port = kDefaultPort,
             .threads = std::min(UsableCores(), HostSettings::kMostWorkers),
             .most_players = HostSettings().most_players};
  app.add_option("--bind", options.bind, "The address to listen on (default: all)")
      ->type_name("ADDR");
  app.add_option("--port", options.port, "The UDP port; 0 picks a free one")
      ->check(Between(0, UINT16_MAX))
      ->capture_default_str();
  app.add_option("--threads", options.threads, "Worker threads (default: one for each core)")
      ->check(Between(1, HostSettings::kMostWorkers));
  app.add_option("--max-players", options.most_players, "The most players in all rooms together")
      ->check(Between(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--seed", options.seed, "Seeds the rooms (default: random)");
  app.add_option("--state-dir", options.state_folder,
                 "Where the server keeps its key (default: ~/.local/state/statecraft)")
      ->type_name("DIR");
}

}  // namespace

int ServerMain(int argc, char** argv, const Registry& registry) {
  CLI::App app("Hosts a Statecraft game.", "statecraft-server");
  GameChoice choice;
  ServeOptions serve;
  AddGameOptions(app, choice)->capture_default_str();
  AddServeOptions(app, serve);
  app.require_subcommand(0, 1);

  CLI::App& check = *app.add_subcommand("check", "Report every mistake in a game");
  AddGameOptions(check, choice)->required();

  CLI::App& graph = *app.add_subcommand("graph", "Draw a kind's machines and trees");
  std::string kind;
  std::string format = "mermaid";
  AddGameOptions(graph, choice)->required();
  graph.add_option("KIND", kind, "The kind to draw")->required();
  graph.add_option("--format", format, "The language to write")
      ->transform(CLI::IsMember({"mermaid", "graphviz", "dot"}, CLI::ignore_case))
      ->capture_default_str();

  CLI::App& simulate =
      *app.add_subcommand("simulate", "Run a room with no network, and print its trace");
  SimulateOptions simulation;
  AddGameOptions(simulate, choice)->required();
  simulate.add_option("--script", simulation.script, "What the one player does")->type_name("FILE");
  simulate
      .add_option("--seconds", simulation.seconds, "How long to run (default: 5 s past the script)")
      ->check(Between(0, 1'000'000));
  simulate.add_option("--seed", simulation.seed, "Seeds the room")->capture_default_str();
  simulate.add_flag("--explain", simulation.explain,
                    "Say which transition fired, and on what values");

  CLI::App& inspect = *app.add_subcommand("inspect", "Say what a map or a sheet holds");
  InspectOptions inspection;
  std::string svg_file;
  inspect.add_option("FILE", inspection.file, "A Tiled map, an Aseprite sheet, or a game")
      ->required();
  CLI::Option* json = inspect.add_flag("--json", inspection.json, "Say it in JSON");
  const CLI::Option* svg =
      inspect
          .add_option("--svg", svg_file,
                      "Draw what is solid and where things spawn, to standard output or a file")
          ->expected(0, 1)
          ->type_name("[FILE]")
          ->excludes(json);
  inspect.add_option("--game", inspection.game, "Whose kinds and selectors to draw a map with")
      ->capture_default_str();

  CLI::App& create = *app.add_subcommand("new", "Start a game of your own from another");
  std::string folder;
  create.add_option("DIR", folder, "The folder to make")->required();
  create.add_option("--from", choice.game, "The game to copy")->capture_default_str();
  create.add_option("--map", choice.map, "A Tiled map to copy in, with its tilesets and images")
      ->type_name("FILE");

  return RunProgram(app, argc, argv, [&] {
    if (*svg) inspection.svg = svg_file;
    if (inspect) return Inspect(inspection, registry);
    if (create) return NewGame(folder, choice, registry);
    if (check) return Check(choice, registry);
    const std::shared_ptr<const Game> game = OpenGame(choice, registry);
    if (!game) return 1;
    if (graph)
      return Graph(*game, kind,
                   format == "mermaid" ? GraphFormat::kMermaid : GraphFormat::kGraphviz);
    return simulate ? Simulate(game, simulation) : Serve(game, serve);
  });
}

}  // namespace statecraft
