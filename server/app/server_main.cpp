#include "server/app/server_main.h"

#include "server/app/commands.h"
#include "server/app/serve_options.h"
#include "shared/program/program.h"

namespace statecraft {
namespace {

CLI::Option* AddGameOptions(CLI::App& command, GameChoice& choice) {
  command.add_option("--map", choice.map, "A Tiled map to use in place of the game's own")
      ->type_name("FILE");
  return command.add_option("GAME", choice.game, "A game's folder, or a bundled game's name");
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

  CLI::App& token = *app.add_subcommand("token", "Make a token, as a backend would, for trials");
  TokenOptions minting;
  token.add_option("PLAYER", minting.player, "The player's id")->required();
  token.add_option("--room", minting.room, "The only room that it is good for");
  token.add_option("--seconds", minting.seconds, "How long it is good for")
      ->check(Between(-1e9, 1e9))
      ->capture_default_str();
  AddTokenSecretOption(token, minting.secret_file);

  CLI::App& ban = *app.add_subcommand("ban", "Add or remove a ban, and list them all");
  BanOptions banning;
  ban.add_option("--address", banning.address, "An address, or a range such as 203.0.113.0/24");
  ban.add_option("--player", banning.player, "A player's id, as the log gives it");
  ban.add_option("--reason", banning.reason, "What the player is told");
  ban.add_flag("--remove", banning.remove, "Lift the ban");
  AddStateOption(ban, banning.state_folder);

  CLI::App& key = *app.add_subcommand("key", "Print the server's public key, for clients to pin");
  AddStateOption(key, serve.listen.state_folder);

  return RunProgram(app, argc, argv, [&] {
    if (*svg) inspection.svg = svg_file;
    if (token) return PrintToken(minting);
    if (ban) return Ban(banning);
    if (key) return PrintKey(serve.listen.state_folder);
    if (inspect) return Inspect(inspection, registry);
    if (create) return NewGame(folder, choice, registry);
    if (check) return Check(choice, registry);
    if (!graph && !simulate) return Serve(choice, registry, serve);
    const std::shared_ptr<const Game> game = OpenGame(choice, registry);
    if (!game) return 1;
    if (graph)
      return Graph(*game, kind,
                   format == "mermaid" ? GraphFormat::kMermaid : GraphFormat::kGraphviz);
    return Simulate(game, simulation);
  });
}

}  // namespace statecraft
