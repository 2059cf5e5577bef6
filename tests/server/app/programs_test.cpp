#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/json_lines.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The body's states of the player with a name, as "state@since".
std::vector<std::string> StatesOf(const std::string& name, const std::string& trace) {
  std::vector<std::string> states;
  for (const json& line : JsonLines(trace)) {
    if (line.value("name", "") != name || line.contains("layer")) continue;
    states.push_back(line["state"].get<std::string>() + "@" + line["since"].dump());
  }
  return states;
}

void ExpectOneLineFailure(Process& process, const std::string& cause) {
  EXPECT_NE(process.Wait(), 0);
  const std::string said = process.err();
  EXPECT_THAT(said, HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(said, '\n'), 1) << said;
}

TEST(Programs, AScriptedClientFightsDiesAndRespawnsWhileAnotherSeesTheSameStates) {
  const TempFolder home;
  ServerProcess server({"--threads", "2", "--seed", "1", "--drain-seconds", "0"}, home);
  Process watcher(
      {"statecraft-client", server.address(), "--headless", "--trace", "--name", "watcher"}, home);
  watcher.Await("joined the room");
  const std::string script =
      home.Write("script", "0.2 press jump\n0.5 hold right\n2.8 release right\n3.5 press attack\n");
  Process fighter({"statecraft-client", server.address(), "--headless", "--trace", "--name",
                   "fighter", "--script", script, "--seconds", "50"},
                  home);
  const auto respawned = [](const Process& client) {
    const std::vector<std::string> states =
        StatesOf("fighter", client.out().substr(0, client.out().rfind('\n') + 1));
    return states.size() > 2 && states[states.size() - 2].starts_with("dead");
  };
  fighter.Await(R"("self":true,"state":"dead")");
  Eventually("the respawn", [&] {
    usleep(100'000);
    return respawned(fighter) && respawned(watcher);
  });
  fighter.Signal(SIGINT);
  EXPECT_EQ(fighter.Wait(), 0);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
  EXPECT_EQ(watcher.Wait(), 1);
  EXPECT_THAT(watcher.err(), HasSubstr("the server is stopping"));

  const std::vector<std::string> states = StatesOf("fighter", fighter.out());
  EXPECT_EQ(StatesOf("fighter", watcher.out()), states);
  for (const char* state : {"walk@", "jump@", "attack@", "hurt@", "dead@"})
    EXPECT_THAT(states, Contains(testing::StartsWith(state)));
}

TEST(Programs, TheLoadTesterReportsWhatItsBotsSaw) {
  const TempFolder home;
  ServerProcess server({"dungeon", "--threads", "2"}, home);
  Process load({"statecraft-load", server.address(), "--players", "20", "--seconds", "100",
                "--json", home.path() / "out.json"},
               home);
  load.Await(" 20 playing");
  load.Signal(SIGINT);
  const int status = load.Wait();
  ASSERT_THAT(load.out(), HasSubstr("20 connected, 0 failed"));
  const json report = json::parse(ReadFile(home.path() / "out.json", 1 << 20));
  EXPECT_EQ(report["connected"], 20);
  EXPECT_EQ(report["failed"], 0);
  EXPECT_GT(report["snapshots_per_second"], 0);
  EXPECT_LE(report["latency_ms"]["p50"], report["latency_ms"]["p99"]);
  EXPECT_LE(report["latency_ms"]["p99"], report["latency_ms"]["max"]);
  // A busy machine may starve the bots.
  EXPECT_EQ(status, report["valid"] ? 0 : 1) << load.err();
  server.Signal(SIGINT);
  EXPECT_EQ(server.Wait(), 0);
  EXPECT_THAT(server.err(), HasSubstr("joins: 20"));
}

TEST(Programs, APortInUseOrAMissingOrMalformedGameIsOneClearLine) {
  const TempFolder home;
  const ServerProcess first({"--threads", "2"}, home);
  Process second(
      {"statecraft-server", "--bind", "127.0.0.1", "--port", first.port(), "--threads", "2"}, home);
  ExpectOneLineFailure(second, "is already in use");
  Process missing({"statecraft-server", "no-such-game"}, home);
  ExpectOneLineFailure(missing, "there is no game 'no-such-game'");
  home.Write("broken/game.toml", "\nmap = ");
  Process malformed({"statecraft-server", home.path() / "broken"}, home);
  ExpectOneLineFailure(malformed, "game.toml:2: ");
  Process option({"statecraft-server", "--threads", "0"}, home);
  ExpectOneLineFailure(option, "--threads: expected a number from 1 to 256");
}

TEST(Programs, AFullAnUnreachableOrAChangedServerIsOneClearLine) {
  const TempFolder home;
  ServerProcess server({"--max-players", "1", "--drain-seconds", "0"}, home);
  const std::vector<std::string> client = {"statecraft-client", server.address(), "--headless"};
  const Process seated(client, home);
  seated.Await("joined the room");
  Process refused(client, home);
  ExpectOneLineFailure(refused, "the server is full");

  server.Signal(SIGTERM);
  server.Wait();
  Process unanswered(client, home);
  ExpectOneLineFailure(unanswered, "no answer in 5 s");

  const Process impostor({"statecraft-server", "--bind", "127.0.0.1", "--port", server.port(),
                          "--state-dir", home.path() / "other"},
                         home);
  impostor.Await("on UDP port ");
  Process wary(client, home);
  ExpectOneLineFailure(wary, "the server's key has changed");
}

TEST(Programs, CheckPassesTheBundledGamesAndFailsOnAnyProblem) {
  const TempFolder home;
  for (const std::string game : {"platformer", "dungeon", "siege", "village"})
    EXPECT_EQ(Process({"statecraft-server", "check", game}, home).Wait(), 0) << game;
  TestGame{.kinds = {{"ogre", "[states.a]\n[states.b]"}}}.WriteTo(home);
  Process check({"statecraft-server", "check", home.path()}, home);
  EXPECT_EQ(check.Wait(), 1);
  EXPECT_THAT(check.out(), HasSubstr("ogre.toml:2: warning: state 'b' is unreachable"));
}

TEST(Programs, NewCopiesAGameAndAMapWithItsFilesAndInspectDrawsIt) {
  const TempFolder home;
  const std::string map = SourceFolder() / "shared/games/dungeon/crypt.tmj";
  const std::vector<std::string> command = {
      "statecraft-server", "new", home.path() / "mine", "--from", "dungeon", "--map", map};
  Process made(command, home);
  ASSERT_EQ(made.Wait(), 0);
  EXPECT_THAT(made.out(), HasSubstr("mine is sound"));
  EXPECT_THAT(ReadFile(home.path() / "mine/game.toml", 9999),
              HasSubstr("\nmap = \"maps/crypt.tmj\"\n# The sheets"));
  EXPECT_TRUE(exists(home.path() / "mine/maps/art/tiles.png"));
  Process again(command, home);
  ExpectOneLineFailure(again, "already exists");

  Process svg({"statecraft-server", "inspect", home.path() / "mine", "--svg"}, home);
  ASSERT_EQ(svg.Wait(), 0);
  EXPECT_THAT(svg.out(), AllOf(testing::StartsWith("<svg"), HasSubstr("<polygon"),
                               HasSubstr(">warden<"), HasSubstr(">start<")));
}

TEST(Programs, GraphDrawsStatesTransitionsAndTrees) {
  const TempFolder home;
  Process mermaid({"statecraft-server", "graph", "platformer", "goblin"}, home);
  ASSERT_EQ(mermaid.Wait(), 0);
  EXPECT_THAT(mermaid.out(), AllOf(testing::StartsWith("flowchart"), HasSubstr("[\"calm\"]"),
                                   HasSubstr("-->|\"when hp #60;= 0\"|")));
  Process dot({"statecraft-server", "graph", "dungeon", "warden", "--format", "graphviz"}, home);
  ASSERT_EQ(dot.Wait(), 0);
  EXPECT_THAT(dot.out(), AllOf(testing::StartsWith("digraph"), HasSubstr("label=\"play slam\"")));
}

TEST(Programs, SimulateExplainsWhichTransitionFiredAndOnWhatValues) {
  const TempFolder home;
  TestGame{.kinds = {{"player",
                      "hp = 7\nstates.a.transitions = [{ to = 'b', when = 'pressed(jump) and hp > "
                      "2' }]\n[states.b]"}}}
      .WriteTo(home);
  Process simulate({"statecraft-server", "simulate", home.path(), "--script",
                    home.Write("s", "1 press jump"), "--seconds", "2", "--explain"},
                   home);
  ASSERT_EQ(simulate.Wait(), 0);
  EXPECT_EQ(JsonLines(simulate.out()).at(1),
            json::parse(R"({"step": 62, "entity": 1, "kind": "player", "self": true, "state": "b",
    "clip": "", "since": 62, "x": 2.5, "y": 1, "hp": 7, "team": "heroes", "name": "player1",
    "why": "player.toml:2: a -> b when pressed(jump) and hp > 2; pressed(jump) = true, hp = 7"})"));
}

TEST(Programs, SimulateGivesASharedParameterOnceItHasChanged) {
  const TempFolder home;
  TestGame{.kinds = {{"player", R"toml(
      params = { gold = { value = 5, share = "everyone" }, fame = { value = 2, share = "everyone" }, secret = 0 }
      states.a.transitions = [{ to = "b", when = "pressed(jump)" }]
      states.b.enter = [{ do = "add", param = "gold" }, { do = "add", param = "secret" }])toml"}}}
      .WriteTo(home);
  Process simulate(
      {"statecraft-server", "simulate", home.path(), "--script", home.Write("s", "1 press jump")},
      home);
  ASSERT_EQ(simulate.Wait(), 0) << simulate.err();
  const std::vector<json> lines = JsonLines(simulate.out());
  ASSERT_EQ(lines.size(), 2);
  EXPECT_FALSE(lines[0].contains("params"));
  EXPECT_EQ(lines[1].at("params"), json::parse(R"({"gold": 6})"));
}

TEST(Programs, TheExampleServerRunsItsOwnStateActionAndCondition) {
  const TempFolder home;
  const std::string game = SourceFolder() / "tests/example/game";
  EXPECT_EQ(Process({"statecraft-server", "check", game}, home).Wait(), 1)
      << "the plain server lacks them";
  Process example({"statecraft-example-server", "simulate", game, "--seconds", "3"}, home);
  ASSERT_EQ(example.Wait(), 0) << example.err();
  const std::vector<json> lines = JsonLines(example.out());
  ASSERT_EQ(lines.size(), 5);
  EXPECT_EQ(lines[3]["state"], "haunting");
  EXPECT_EQ(lines[3]["x"], 4) << "the wisp is where the player was";
  EXPECT_NEAR(lines[4]["x"].get<double>(), 9.65, 0.2)
      << "and the player is where its orbit had got to";
}

}  // namespace
}  // namespace statecraft
