#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <gmock/gmock.h>

#include <csignal>

#include "shared/base/format.h"
#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using testing::HasSubstr;
using testing::Not;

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
  EXPECT_NE(client.Get("/healthz").status, 200);
  EXPECT_EQ(Http{server.admin_port()}.Get("/healthz").status, 200);
}

TEST(AdminPort, ClientsThatDripTheirRequestsAreCutOffAndDelayNobody) {
  const TempFolder home;
  const ServerProcess server({}, home);
  asio::io_context io;
  std::vector<asio::ip::tcp::socket> slow;
  for (int i = 0; i < 16; ++i) {
    slow.emplace_back(io).connect(
        {asio::ip::address_v4::loopback(), static_cast<uint16_t>(std::stoi(server.admin_port()))});
    slow.back().send(asio::buffer(std::string("GET /healthz HTTP/1.1\r\nX-Slow: ")));
  }
  const Http other{server.admin_port()};
  EXPECT_EQ(other.Get("/healthz").status, 200);
  Eventually("the slow clients to be cut off", [&] {
    usleep(50'000);
    std::erase_if(slow, [](asio::ip::tcp::socket& socket) {
      std::error_code error;
      return socket.send(asio::buffer("x", 1), 0, error) == 0;
    });
    return slow.empty();
  });
  EXPECT_EQ(other.Send("POST", "/api/kick", std::string(17'000, ' ')).status, 413);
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
  const Http admin{server.admin_port(), {{"Authorization", "Bearer " + secret}}};
  EXPECT_EQ(admin.Get("/metrics").status, 200);

  Process token({"statecraft-server", "token", "ada", "--token-secret-file", file}, home);
  ASSERT_EQ(token.Wait(), 0);
  const Process client(server.HeadlessClient(), home,
                       {"STATECRAFT_PASSWORD=" + secret, "STATECRAFT_TOKEN=" + token.out()});
  EXPECT_EQ(client.Await(", as "), "ada");
  Process load({"statecraft-load", server.address(), "--players", "3", "--seconds", "100",
                "--password-file", file, "--token-secret-file", file},
               home);
  AwaitPlayers(admin, 1 + 3);
  load.Signal(SIGINT);
  load.Wait();
  EXPECT_THAT(load.out(), HasSubstr("3 connected, 0 failed"));
  EXPECT_THAT(server.err(),
              AllOf(Not(HasSubstr(secret)), Not(HasSubstr(token.out().substr(0, 40)))));
}

TEST(AdminPort, BansFromTheApiAndTheCommandLineTakeEffectAndOutlastTheServer) {
  const TempFolder home;
  std::optional<ServerProcess> server(std::in_place, std::vector<std::string>(), home);
  Process ada(server->HeadlessClient("Ada"), home);
  Process bob(server->HeadlessClient("Bob"), home);
  const Http admin{server->admin_port()};
  const std::string bobs_id = bob.Await(", as ");
  EXPECT_EQ(admin.Post("/api/announce", {{"text", "behave"}}).status, 200);
  bob.Await("* behave");
  EXPECT_EQ(admin.Post("/api/ban", {{"player", ada.Await(", as ")}, {"reason", "rude"}}).status,
            200);
  EXPECT_EQ(Process({"statecraft-server", "ban", "--player", bobs_id}, home).Wait(), 0);
  EXPECT_EQ(ada.Wait(), 1);
  EXPECT_EQ(bob.Wait(), 1);
  EXPECT_EQ(admin.Post("/api/unban", {{"player", bobs_id}}).json().size(), 1);

  server.emplace(std::vector<std::string>(), home);
  Process again(server->HeadlessClient("Ada"), home);
  again.Wait();
  EXPECT_THAT(again.err(), HasSubstr("this player is banned: rude"));
}

TEST(Metrics, PassPromtoolAndARealPrometheusScrapesThem) {
  const TempFolder home;
  const ServerProcess server({"siege", "--record", home.path() / "matches"}, home);
  const Process client(server.HeadlessClient(), home);
  client.Await("joined the room");
  const std::string metrics = home.Write("metrics", Http{server.admin_port()}.Get("/metrics").body);
  Process promtool({"sh", "-c", "promtool check metrics <\"$0\"", metrics}, home);
  EXPECT_EQ(promtool.Wait(), 0) << promtool.err();

  const Http query{FreePort()};
  const std::string settings =
      home.Write("prometheus.yml", Format("scrape_configs: [{{job_name: game, scrape_interval: 1s, "
                                          "static_configs: [{{targets: ['127.0.0.1:{}']}}]}}]",
                                          server.admin_port()));
  const Process prometheus(
      {"prometheus", "--config.file", settings, "--storage.tsdb.path", home.path() / "data",
       "--web.listen-address", "127.0.0.1:" + query.port},
      home);
  Eventually("a scrape", [&] {
    usleep(100'000);
    return query.Get("/api/v1/query?query=statecraft_players").body.contains(R"(,"1"])");
  });
  EXPECT_THAT(query.Get("/api/v1/query?query=statecraft_step_phase_seconds_count").body,
              HasSubstr(R"("phase":"decide")"));
}

TEST(AdminPort, IdleConnectionsGiveWayAndLeaveTheGameItsFiles) {
  const TempFolder home;
  const Process server(
      {"prlimit", "--nofile=64", ProgramFolder() / "statecraft-server", "--bind", "127.0.0.1",
       "--port", "0", "--threads", "1", "--record", home.path() / "matches"},
      home);
  const Http admin{server.Await("http://127.0.0.1:")};
  asio::io_context io;
  std::vector<asio::ip::tcp::socket> idle;
  for (int i = 0; i < 200; ++i)
    idle.emplace_back(io).connect(
        {asio::ip::address_v4::loopback(), static_cast<uint16_t>(std::stoi(admin.port))});
  // Those that have been cut off take a moment to go.
  Eventually("an answer", [&] { return admin.Get("/healthz").status == 200; });
  EXPECT_EQ(Process({"statecraft-client", "127.0.0.1:" + server.Await("on UDP port "), "--headless",
                     "--seconds", "1"},
                    home)
                .Wait(),
            0);
  EXPECT_THAT(admin.Get("/metrics").body, HasSubstr("statecraft_recording_failures_total 0"));
}

TEST(AdminPort, TakesTokensAndBodiesAsCurlSendsThemAndFailsInJson) {
  const TempFolder home;
  const std::string token = "0123456789abcdef%41+/=";
  const ServerProcess server({}, home, {"STATECRAFT_ADMIN_TOKEN=" + token});
  const Http admin{server.admin_port(),
                   {{"Authorization", "bearer " + token},
                    {"Content-Type", "application/x-www-form-urlencoded"}}};
  EXPECT_EQ(
      admin.Send("POST", "/api/announce", R"({"text": "hello"})" + std::string(12'000, ' ')).status,
      200);
  for (const HttpAnswer& answer : {admin.Get("/nothing"), admin.Send("DELETE", "/api/rooms", ""),
                                   admin.Send("POST", "/api/kick", "{"),
                                   admin.Send("POST", "/api/kick", std::string(17'000, ' ')),
                                   Http{admin.port}.Get("/metrics")}) {
    EXPECT_GE(answer.status, 400);
    EXPECT_TRUE(answer.json().at("error").is_string());
  }
}

TEST(Metrics, RoundTripsAreAHistogramThatALeavingPlayerTakesNothingFrom) {
  const TempFolder home;
  const ServerProcess server({}, home);
  const Http admin{server.admin_port()};
  EXPECT_EQ(
      Process({"statecraft-client", server.address(), "--headless", "--seconds", "2"}, home).Wait(),
      0);
  Eventually("the player to go", [&] { return admin.Get("/api/status").json()["players"] == 0; });
  EXPECT_THAT(admin.Get("/metrics").body,
              AllOf(HasSubstr("# TYPE statecraft_round_trip_seconds histogram"),
                    testing::ContainsRegex("statecraft_round_trip_seconds_count [1-9]")));
}

TEST(Metrics, ARoomThatCannotKeepUpIsNamedThereAndInTheLogAndByReadyz) {
  const TempFolder home;
  // Each of 100,000 looks at all that the budget allows.
  TestGame{.settings = "spawn_limit = 100000",
           .kinds = {{"player", "states.a.step = [{ do = 'spawn', kind = 'gnat', count = 256 }]"},
                     {"gnat",
                      "hp = 1\nsolid = true\ncircles.near = { radius = 9, who = 'allies' "
                      "}\nstates.a.step = [{ do = 'wander', speed = 1, radius = 3 }]"}}}
      .WriteTo(home);
  const ServerProcess server({home.path(), "--threads", "1"}, home);
  const Process client(
      {"statecraft-client", server.address(), "--headless", "--room", "a \"swarm\""}, home);
  server.Await("the room 'a \"swarm\"' cannot keep up");
  const Http admin{server.admin_port()};
  Eventually("its name",
             [&] { return admin.Get("/readyz").json()["slowed_rooms"][0] == "a \"swarm\""; });
  EXPECT_THAT(admin.Get("/metrics").body,
              HasSubstr(R"(statecraft_slowed_room_load{room="a \"swarm\""})"));
}

}  // namespace
}  // namespace statecraft
