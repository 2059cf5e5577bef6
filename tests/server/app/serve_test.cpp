#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/json_lines.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

TEST(Settings, RiseFromTheFileThroughTheEnvironmentToTheOptions) {
  const TempFolder home;
  const std::string file =
      home.Write("etc/server.toml",
                 "game = 'dungeon'\nThreads = 3.0\nseed = 5\nlog-format = 'JSON'\nstate_dir = "
                 "'state'\ntrust = ['10.0.0.0/8', '::2']\nwatch = true");
  const auto started = [&](std::vector<std::string> arguments,
                           const std::vector<std::string>& environment) {
    arguments.insert(arguments.end(), {"--config", file});
    const ServerProcess server(arguments, home, environment);
    server.Await("seed: ");
    nlohmann::json fields;
    for (const nlohmann::json& line : JsonLines(server.err())) fields.update(line);
    return std::tuple<std::string, int, int>(fields["game"], fields["threads"], fields["seed"]);
  };
  EXPECT_EQ(started({}, {}), std::tuple("dungeon", 3, 5));
  EXPECT_EQ(started({}, {"STATECRAFT_THREADS=2", "STATECRAFT_SEED=6"}),
            std::tuple("dungeon", 2, 6));
  EXPECT_EQ(started({"siege", "--threads", "1"}, {"STATECRAFT_THREADS=2"}),
            std::tuple("siege", 1, 5));
  EXPECT_EQ(Process({"statecraft-server", "ban", "--config", file, "--player", "ada"}, home).Wait(),
            0);
  EXPECT_TRUE(exists(home.path() / "etc/state/bans.toml"));

  Process wrong(
      {"statecraft-server", "--config", home.Write("bad.toml", "threds = 2\nport = 70000")}, home);
  EXPECT_EQ(wrong.Wait(), 1);
  EXPECT_THAT(wrong.err(),
              AllOf(HasSubstr("bad.toml:1: unknown key 'threds'; did you mean 'threads'"),
                    HasSubstr("bad.toml:2: --port: expected a number")));
}

TEST(HotReload, AnEditTakesEffectWithNobodyDisconnectedAndABrokenOneChangesNothing) {
  const TempFolder home;
  const auto slime = [](const std::string& speed) {
    return "params.speed = " + speed + "\nstates.a.step = [{ do = 'patrol', speed = 'speed' }]";
  };
  TestGame{.rows = {"#P...s....#", "###########"}, .kinds = {{"slime", slime("1")}}}.WriteTo(home);
  const ServerProcess server({home.path(), "--watch"}, home);
  Process load({"statecraft-load", server.address(), "--players", "32", "--seconds", "100"}, home);
  const Http admin{server.admin_port()};
  AwaitPlayers(admin, 32);
  const auto speed = [&] {
    return admin.Get("/api/rooms/2/entities/1").json()["parameters"]["speed"];
  };
  home.Write("kinds/slime.toml", slime("4"));
  Eventually("the edit", [&] { return speed() == 4; });

  home.Write("kinds/slime.toml", slime("fast"));
  server.Await("not reloaded;");
  const HttpAnswer refused = admin.Post("/api/reload");
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(refused.body, HasSubstr("slime.toml:1: "));
  server.Signal(SIGHUP);
  Eventually("the signal",
             [&] { return admin.Get("/metrics").body.contains("reload_failures_total 3"); });
  EXPECT_EQ(speed(), 4);
  load.Signal(SIGINT);
  load.Wait();
  EXPECT_THAT(load.out(), HasSubstr("32 connected, 0 failed, 32 joined in all"));
}

TEST(Draining, StopsJoinsTellsThePlayersAndEndsWithTheLastOfThemOrASecondSignal) {
  const TempFolder home;
  for (const bool impatient : {false, true}) {
    ServerProcess server({"--drain-seconds", "1000"}, home);
    Process player(server.HeadlessClient(), home);
    player.Await("joined the room");
    server.Signal(SIGTERM);
    EXPECT_EQ(player.Await("The server stops in "), "1000");
    const Http admin{server.admin_port()};
    EXPECT_EQ(std::pair(admin.Get("/healthz").status, admin.Get("/readyz").status),
              std::pair(200, 503));
    Process late(server.HeadlessClient("late"), home);
    EXPECT_EQ(late.Wait(), 1);
    EXPECT_THAT(late.err(), HasSubstr("the server is stopping"));
    (impatient ? static_cast<Process&>(server) : player).Signal(SIGTERM);
    EXPECT_EQ(server.Wait(), 0);
    EXPECT_EQ(player.Wait(), impatient ? 1 : 0);
  }
}

TEST(Bans, ABlankIdIsRefusedAndNothingIsWritten) {
  const TempFolder home;
  EXPECT_EQ(Process({"statecraft-server", "ban", "--player", " "}, home).Wait(), 1);
  EXPECT_EQ(Process({"statecraft-server", "ban"}, home).Wait(), 0);
  EXPECT_FALSE(exists(home.path() / "statecraft/bans.toml"));
}

TEST(Stopping, AServerWhoseLogIsAFullPipeExitsAllTheSame) {
  const TempFolder home;
  const Http admin{FreePort()};
  Process server({"python3", "-c", R"(import os, sys
reader, writer = os.pipe()
os.set_inheritable(reader, True)
os.set_blocking(writer, False)
try:
    while True: os.write(writer, b'x')
except BlockingIOError: os.set_blocking(writer, True)
os.dup2(writer, 2)
os.execv(sys.argv[1], sys.argv[1:]))",
                  ProgramFolder() / "statecraft-server", "--bind", "127.0.0.1", "--port", "0",
                  "--admin-port", admin.port},
                 home);
  Eventually("the server", [&] { return admin.Get("/healthz").status == 200; });
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(StateFolder, WhatRootMakesThereBelongsToItsOwner) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  constexpr uid_t kService = 12'345;
  const TempFolder state;
  ASSERT_EQ(chown(state.path().c_str(), kService, kService), 0);
  const TempFolder home;
  const std::string saves =
      home.Write("saves", R"({"game": "g", "player": "ada", "values": {"gold": 1}})");
  for (std::vector<std::string> command :
       {std::vector<std::string>{"ban", "--player", "ada"}, {"key"}, {"saves", "import", saves}}) {
    command.insert(command.begin(), "statecraft-server");
    command.insert(command.end(), {"--state-dir", state.path()});
    EXPECT_EQ(Process(command, home).Wait(), 0);
  }
  ASSERT_TRUE(exists(state.path() / "bans.toml"));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(state.path())) {
    struct stat status{};
    stat(entry.path().c_str(), &status);
    EXPECT_EQ(status.st_uid, kService) << entry;
  }
}

}  // namespace
}  // namespace statecraft
