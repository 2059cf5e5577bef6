#include "server/app/server_main.h"

#include <map>

#include "server/app/saves_commands.h"
#include "server/app/serve.h"
#include "server/app/settings.h"
#include "shared/platform/files.h"
#include "shared/program/program.h"

namespace statecraft {
namespace {

constexpr const char* kExamples = R"(Examples:
  statecraft-server                        host the bundled platformer (or dungeon, siege, village)
  statecraft-server new my-game            start a game of your own
  statecraft-server my-game --watch        host it, and reload it as you edit
  statecraft-server check my-game          list its mistakes
  statecraft-server test my-game           run its tests
  statecraft-server siege --record matches
  statecraft-server replay matches/FILE

Each option can also be set in the environment (STATECRAFT_MAX_PLAYERS) or in --config (max_players).)";

// The command line, with what each subcommand does.
class Commands {
 public:
  explicit Commands(const Registry& registry) : registry_(registry) {
    AddGameOptions(app_)->capture_default_str();
    AddSettingsOption(app_);
    AddServeOptions(app_, serve_);
    app_.require_subcommand(0, 1)->footer(kExamples);
    AddForDesigners();
    AddForScripts();
    AddForMaps();
    AddForHosts();
    AddForSaves();
  }

  int Run(int argc, char** argv) {
    return RunProgram(app_, argc, argv, [&] {
      CLI::App* innermost = &app_;
      while (!innermost->get_subcommands().empty()) innermost = innermost->get_subcommands()[0];
      CLI::App& command = *innermost;
      if (command.get_option_no_throw("--config") != nullptr)
        ApplySettings(command, app_, settings_file_);
      return &command == &app_ ? Serve(choice_, registry_, serve_) : actions_.at(&command)();
    });
  }

 private:
  CLI::App& Add(const std::string& name, const std::string& help, std::function<int()> action) {
    CLI::App& command = *app_.add_subcommand(name, help);
    command.footer("");
    actions_[&command] = std::move(action);
    return command;
  }

  CLI::Option* AddGameOptions(CLI::App& command) {
    command.add_option("--map", choice_.map, "A Tiled map to use in place of the game's first")
        ->type_name("FILE");
    return command.add_option("GAME", choice_.game, "A game's folder, or a bundled game's name");
  }

  void AddSettingsOption(CLI::App& command) {
    command
        .add_option("--config", settings_file_,
                    "A TOML file of settings (default: $STATECRAFT_CONFIG)")
        ->type_name("FILE");
  }

  void AddForDesigners() {
    AddGameOptions(Add("check", "Report every mistake in a game", [this] {
      return Check(choice_, registry_);
    }))->required();

    CLI::App& graph = Add("graph", "Draw a kind's machines and trees", [this] {
      const std::shared_ptr<const Game> game = OpenGame(choice_, registry_);
      return game ? Graph(*game, kind_,
                          format_ == "mermaid" ? GraphFormat::kMermaid : GraphFormat::kGraphviz)
                  : 1;
    });
    AddGameOptions(graph)->required();
    graph.add_option("KIND", kind_, "The kind to draw")->required();
    graph.add_option("--format", format_, "The language to write")
        ->transform(CLI::IsMember({"mermaid", "graphviz", "dot"}, CLI::ignore_case))
        ->capture_default_str();

    CLI::App& simulate = Add("simulate", "Run a room with no network, and print its trace", [this] {
      const std::shared_ptr<const Game> game = OpenGame(choice_, registry_);
      return game ? Simulate(game, simulation_) : 1;
    });
    AddGameOptions(simulate)->required();
    simulate
        .add_option("--script", simulation_.scripts,
                    "What a player does; repeat it for more players")
        ->allow_extra_args(false)
        ->type_name("FILE");
    simulate
        .add_option("--seconds", simulation_.seconds,
                    "How long to run (default: 5 s past the script)")
        ->check(Between(0, 1'000'000));
    simulate.add_option("--seed", simulation_.seed, "Seeds the room")->capture_default_str();
    simulate.add_flag("--explain", simulation_.explain,
                      "Say which transition fired, and on what values");
  }

  void AddForScripts() {
    CLI::App& test = Add("test", "Run a game's own tests, with no network",
                         [this] { return RunTests(choice_, testing_, registry_); });
    AddGameOptions(test)->required();
    test.add_option("--filter", testing_.filter, "Run only the tests with this in their names")
        ->type_name("TEXT");
    test.add_option("--seed", testing_.seed, "Seeds each room")->capture_default_str();

    AddGameOptions(Add("types", "Print a game's definitions for the Lua language server", [this] {
      return PrintTypes(choice_, registry_);
    }))->required();
  }

  void AddForMaps() {
    CLI::App& inspect = Add("inspect", "Say what a map or a sheet holds", [this] {
      if (app_.get_subcommand("inspect")->count("--svg") > 0) inspection_.svg = path_;
      return Inspect(inspection_, registry_);
    });
    inspect.add_option("FILE", inspection_.file, "A Tiled map, an Aseprite sheet, or a game")
        ->required();
    CLI::Option* json = inspect.add_flag("--json", inspection_.json, "Say it in JSON");
    inspect
        .add_option("--svg", path_,
                    "Draw what is solid and where things spawn, to standard output or a file")
        ->expected(0, 1)
        ->type_name("[FILE]")
        ->excludes(json);
    inspect.add_option("--game", inspection_.game, "Whose kinds and selectors to draw a map with")
        ->capture_default_str();

    CLI::App& create = Add("new", "Start a game of your own from another",
                           [this] { return NewGame(path_, choice_, registry_); });
    create.add_option("DIR", path_, "The folder to make")->required();
    create.add_option("--from", choice_.game, "The game to copy")->capture_default_str();
    create.add_option("--map", choice_.map, "A Tiled map to copy in, with its tilesets and images")
        ->type_name("FILE");
  }

  void AddForHosts() {
    CLI::App& replay = Add("replay", "Show a recording to clients, or check it", [this] {
      if (!packed_copy_.empty()) return PackReplay(path_, packed_copy_);
      return verify_ ? VerifyReplay(path_, registry_) : Replay(path_, serve_.listen);
    });
    replay.add_option("FILE", path_, "From --record")->required();
    CLI::Option* verify =
        replay.add_flag("--verify", verify_, "Simulate it again, and compare each step");
    replay
        .add_option("--pack", packed_copy_,
                    "Write a copy that has all its art in it, to send to somebody")
        ->type_name("FILE")
        ->excludes(verify);
    AddListenOptions(replay, serve_.listen);

    CLI::App& token = Add("token", "Make a token, as a backend would, for trials",
                          [this] { return PrintToken(minting_); });
    token.add_option("PLAYER", minting_.player, "The player's id")->required();
    token.add_option("--room", minting_.room, "The only room that it is good for");
    token.add_option("--seconds", minting_.seconds, "How long it is good for")
        ->check(Between(-1e9, 1e9))
        ->capture_default_str();
    AddTokenSecretOption(token, minting_.secret_file);

    CLI::App& ban = Add("ban", "Add or remove a ban, and list them all",
                        [this] { return Ban(serve_.listen.state_folder, ban_); });
    ban.add_option("--address", ban_.address, "An address, or a range such as 203.0.113.0/24");
    ban.add_option("--player", ban_.player, "A player's id, as the log gives it");
    ban.add_option("--reason", ban_.reason, "What the player is told");
    ban.add_flag("--remove", ban_.lifts, "Lift the ban");

    CLI::App& key = Add("key", "Print the server's public key, for clients to pin",
                        [this] { return PrintKey(serve_.listen.state_folder); });
    for (CLI::App* command : {&ban, &key}) AddStateOption(*command, serve_.listen.state_folder);
    for (CLI::App* command : {&replay, &token, &ban, &key}) AddSettingsOption(*command);
  }

  void AddForSaves() {
    CLI::App& saves = *app_.add_subcommand("saves", "Back up, move, show or delete saved progress");
    saves.require_subcommand(1)->footer("");
    const auto add = [&](const char* name, const char* help, void (SavesCommands::*run)() const) {
      CLI::App* command = saves.add_subcommand(name, help);
      actions_[command] = [this, run] {
        (SavesCommands(saves_, registry_).*run)();
        return 0;
      };
      command->add_option("--game", saves_.game, "A game's folder or name (default: every game)");
      command->add_option("--redis", saves_.redis, "Where a fleet keeps them")->type_name("URL");
      AddStateOption(*command, saves_.state_folder);
      AddSettingsOption(*command);
      return command;
    };
    add("backup", "Copy them to a new file, even while servers run", &SavesCommands::Backup)
        ->add_option("FILE", saves_.file, "The file to make")
        ->required();
    add("restore", "Put a backup in their place", &SavesCommands::Restore)
        ->add_option("FILE", saves_.file, "From 'saves backup'")
        ->required();
    add("export", "Write them as lines of JSON", &SavesCommands::Export)
        ->add_option("FILE", saves_.file, "Where to (default: standard output)");
    CLI::App* import = add("import", "Merge in lines of JSON", &SavesCommands::Import);
    import->add_option("FILE", saves_.file, "From 'saves export'")->required();
    import->add_flag("--overwrite", saves_.overwrite, "Replace even what is newer");
    for (CLI::App* command : {add("show", "Print one player's", &SavesCommands::Show),
                              add("delete", "Delete one player's", &SavesCommands::Delete)})
      command->add_option("PLAYER", saves_.player, "A player's id, as the log gives it")
          ->required();
    add("leave-fleet", "Bring a game's saves back from Redis to the state folder",
        &SavesCommands::LeaveFleet)
        ->add_flag("--abandon", saves_.abandon, "Go on with what the state folder has");
  }

  const Registry& registry_;
  CLI::App app_{"Hosts a Statecraft game.", "statecraft-server"};
  std::map<const CLI::App*, std::function<int()>> actions_;

  GameChoice choice_;
  ServeOptions serve_;
  std::string settings_file_ = Environment("STATECRAFT_CONFIG");
  std::string path_;
  std::string kind_;
  std::string format_ = "mermaid";
  SimulateOptions simulation_;
  GameTestOptions testing_;
  InspectOptions inspection_;
  bool verify_ = false;
  std::string packed_copy_;
  TokenOptions minting_;
  BanChange ban_;
  SavesOptions saves_;
};

}  // namespace

int ServerMain(int argc, char** argv, const Registry& registry) {
  return Commands(registry).Run(argc, argv);
}

}  // namespace statecraft
