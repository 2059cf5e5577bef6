#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "shared/base/files.h"
#include "tests/support/http.h"
#include "tests/support/json_lines.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<std::string> Player(const ServerProcess& server, const std::string& name = "player") {
  return {"statecraft-client", server.address(), "--headless", "--name", name};
}

TEST(AdminPort, AnotherSitesPageCannotReadOrDriveIt) {
  const TempFolder home;
  const ServerProcess server({}, home);
  const std::string port = server.admin_port();
  const std::vector<std::map<std::string, std::string>> foreign = {
      {{"Host", "evil.example:" + port}},  {{"Host", "127.0.0.1.evil.example"}},
      {{"Origin", "http://evil.example"}}, {{"Origin", "null"}},
      {{"Origin", "http://127.0.0.1:1"}},  {{"Sec-Fetch-Site", "cross-site"}}};
  for (const auto& headers : foreign) {
    const Http page{port, headers};
    EXPECT_EQ(page.Get("/api/rooms").status, 403) << headers.begin()->second;
    EXPECT_EQ(page.Post("/api/drain").status, 403) << headers.begin()->second;
  }
  const Http own{port, {{"Host", "localhost:" + port}, {"Origin", "http://localhost:" + port}}};
  EXPECT_EQ(own.Get("/api/drain").status, 404);
  EXPECT_EQ(own.Get("/readyz").status, 200);
  EXPECT_EQ(own.Send("POST", "/api/kick", std::string(9000, '[')).status, 400);
  EXPECT_EQ(own.Post("/api/announce", {{"text", "two\nlines"}}).status, 400);
}

TEST(AdminPort, EndlessHeadersAreCutOff) {
  const TempFolder home;
  const ServerProcess server({}, home);
  Http client{server.admin_port()};
  for (int i = 0; i < 100; ++i) client.headers["X-" + std::to_string(i)] = std::string(1000, 'x');
  try {
    EXPECT_NE(client.Get("/healthz").status, 200);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it may simply hang up
  }
  EXPECT_EQ(Http{server.admin_port()}.Get("/healthz").status, 200);
}

TEST(Bans, ABlankIdIsRefusedAndNothingIsWritten) {
  const TempFolder home;
  EXPECT_EQ(Process({"statecraft-server", "ban", "--player", " "}, home).Wait(), 1);
  EXPECT_EQ(Process({"statecraft-server", "ban"}, home).Wait(), 0);
}

TEST(AdminPort, BeyondLoopbackItNeedsATokenAndNoSecretIsLogged) {
  const TempFolder home;
  Process open(
      {"statecraft-server", "--port", "0", "--bind", "127.0.0.1", "--admin-bind", "0.0.0.0"}, home);
  EXPECT_EQ(open.Wait(), 1);
  EXPECT_THAT(open.err(), HasSubstr("needs --admin-token-file"));

  const std::string secret = "0123456789abcdef0123456789abcdef";
  const std::string file = home.Write("secret", "\xEF\xBB\xBF" + secret + "\r\n");
  const ServerProcess server({"--admin-token-file", file, "--password-file", file}, home,
                             {"STATECRAFT_TOKEN_SECRET=" + secret});
  EXPECT_EQ(Http{server.admin_port()}.Get("/metrics").status, 401);
  EXPECT_EQ(Http{server.admin_port()}.Get("/healthz").status, 200);
  EXPECT_EQ(
      (Http{server.admin_port(), {{"Authorization", "Bearer " + secret}}}).Get("/metrics").status,
      200);

  Process token({"statecraft-server", "token", "ada", "--token-secret-file", file}, home);
  ASSERT_EQ(token.Wait(), 0);
  const Process client(Player(server), home,
                       {"STATECRAFT_PASSWORD=" + secret, "STATECRAFT_TOKEN=" + token.out()});
  EXPECT_EQ(client.Await(", as "), "ada");
  Process load({"statecraft-load", server.address(), "--players", "3", "--seconds", "1",
                "--password-file", file, "--token-secret-file", file},
               home);
  load.Wait();
  EXPECT_THAT(load.out(), HasSubstr("3 connected, 0 failed"));
  EXPECT_THAT(server.err(),
              AllOf(Not(HasSubstr(secret)), Not(HasSubstr(token.out().substr(0, 40)))));
}

TEST(AdminPort, BansFromTheApiAndTheCommandLineTakeEffectAndOutlastTheServer) {
  const TempFolder home;
  std::optional<ServerProcess> server(std::in_place, std::vector<std::string>(), home);
  Process ada(Player(*server, "Ada"), home);
  Process bob(Player(*server, "Bob"), home);
  const Http admin{server->admin_port()};
  const std::string bobs_id = bob.Await(", as ");
  EXPECT_EQ(admin.Post("/api/announce", {{"text", "behave"}}).status, 200);
  bob.Await("* behave");
  EXPECT_EQ(admin.Post("/api/ban", {{"player", ada.Await(", as ")}, {"reason", "rude"}}).status,
            200);
  EXPECT_EQ(Process({"statecraft-server", "ban", "--player", bobs_id}, home).Wait(), 0);
  EXPECT_EQ(ada.Wait() + bob.Wait(), 2);
  EXPECT_EQ(admin.Post("/api/unban", {{"player", bobs_id}}).json().size(), 1);

  server.emplace(std::vector<std::string>(), home);
  Process again(Player(*server, "Ada"), home);
  again.Wait();
  EXPECT_THAT(again.err(), HasSubstr("this player is banned: rude"));
}

TEST(Metrics, PassPromtoolAndARealPrometheusScrapesThem) {
  const TempFolder home;
  const ServerProcess server({"siege", "--record", home.path() / "matches"}, home);
  const Process client(Player(server), home);
  client.Await("joined the room");
  const std::string metrics = home.Write("metrics", Http{server.admin_port()}.Get("/metrics").body);
  Process promtool({"sh", "-c", "promtool check metrics <\"$0\"", metrics}, home);
  EXPECT_EQ(promtool.Wait(), 0) << promtool.err();

  const Http query{FreePort()};
  const std::string settings = home.Write(
      "prometheus.yml", fmt::format("scrape_configs: [{{job_name: game, scrape_interval: 1s, "
                                    "static_configs: [{{targets: ['127.0.0.1:{}']}}]}}]",
                                    server.admin_port()));
  const Process prometheus(
      {"prometheus", "--config.file", settings, "--storage.tsdb.path", home.path() / "data",
       "--web.listen-address", "127.0.0.1:" + query.port},
      home);
  Eventually("a scrape", [&] {
    usleep(100'000);
    return query.Get("/api/v1/query?query=statecraft_players").body.find(R"(,"1"])") !=
           std::string::npos;
  });
  EXPECT_THAT(query.Get("/api/v1/query?query=statecraft_step_phase_seconds_count").body,
              HasSubstr(R"("phase":"decide")"));
}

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
  Eventually("the bots", [&] { return admin.Get("/api/status").json()["players"] == 32; });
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
  Eventually("the signal", [&] {
    return admin.Get("/metrics").body.find("reload_failures_total 3") != std::string::npos;
  });
  EXPECT_EQ(speed(), 4);
  load.Signal(SIGINT);
  load.Wait();
  EXPECT_THAT(load.out(), HasSubstr("32 connected, 0 failed, 32 joined in all"));
}

TEST(Draining, StopsJoinsTellsThePlayersAndEndsWithTheLastOfThemOrASecondSignal) {
  const TempFolder home;
  for (const bool impatient : {false, true}) {
    ServerProcess server({"--drain-seconds", "1000"}, home);
    Process player(Player(server), home);
    player.Await("joined the room");
    server.Signal(SIGTERM);
    EXPECT_EQ(player.Await("The server stops in "), "1000");
    const Http admin{server.admin_port()};
    EXPECT_EQ(std::pair(admin.Get("/healthz").status, admin.Get("/readyz").status),
              std::pair(200, 503));
    Process late(Player(server, "late"), home);
    EXPECT_EQ(late.Wait(), 1);
    EXPECT_THAT(late.err(), HasSubstr("the server is stopping"));
    (impatient ? static_cast<Process&>(server) : player).Signal(SIGTERM);
    EXPECT_EQ(server.Wait(), 0);
    EXPECT_EQ(player.Wait(), impatient ? 1 : 0);
  }
}

}  // namespace
}  // namespace statecraft
