#include <gmock/gmock.h>

#include <csignal>
#include <list>
#include <sstream>

#include "client/native/udp_client.h"
#include "server/saves/redis_saves.h"
#include "server/saves/save_location.h"
#include "server/saves/sqlite_saves.h"
#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/redis_process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

using testing::Each;
using testing::HasSubstr;

// Three servers, each with a key and a state folder of its own, and clients that the test polls.
class ThreeServers : public testing::Test {
 public:
  struct Server {
    Server(const TempFolder& game, const std::string& url)
        : process({game.path(), "--threads", "1", "--drain-seconds", "1"}, home,
                  {"STATECRAFT_REDIS=" + url}) {}

    TempFolder home;
    ServerProcess process;
    Http admin{process.admin_port()};
  };

  void Start(int room_size) {
    TestGame{.settings = "name = 'test'\nview_range = [1, 1]\ncommands.earn = {}\nroom_size = " +
                         std::to_string(room_size),
             .kinds = {{"player",
                        "params.gold = { save = true, share = 'owner' }\nstates.a.step = [{ do = "
                        "'add', param = 'gold', when = 'command(earn)' }]"}}}
        .WriteTo(game);
    while (servers.size() < 3) servers.emplace_back(game, redis.url());
    AwaitFleetOf(3);
  }
  void AwaitFleetOf(size_t count) {
    for (const Server& server : servers) {
      Until("the fleet", [&] {
        const HttpAnswer answer = server.admin.Get("/api/fleet");
        return answer.status == 200 && answer.json().size() == count;
      });
    }
  }
  int Players(size_t server) { return servers[server].admin.Get("/api/status").json()["players"]; }

  Client& Connect(size_t server, ClientOptions options = {}) {
    return clients
        .emplace_back(HostPort::Parse(servers[server].process.address()), std::move(options))
        .client();
  }
  Client& Join(size_t server, ClientOptions options = {}) {
    Client& client = Connect(server, std::move(options));
    Until("a join", [&] { return Settled(client); });
    return client;
  }
  static bool Settled(const Client& it) {
    return it.ending() || (it.joined() && !it.reconnecting() && it.replica().own() != nullptr);
  }
  void Until(const std::string& what, const std::function<bool()>& done) {
    Eventually(what, [&] {
      for (UdpClient& client : clients) client.Poll();
      usleep(10'000);
      return done();
    });
  }
  void UntilAll(const std::string& what, const std::function<bool(const Client&)>& done) {
    Until(what, [&] {
      return std::ranges::all_of(clients, done,
                                 [](UdpClient& it) -> Client& { return it.client(); });
    });
  }
  /// Until each client that is in the game has had half a second more of its input applied.
  void PlayOn() {
    std::map<const Client*, uint32_t> goals;
    for (const UdpClient& it : clients) goals[&it.client()] = it.client().frames() + 30;
    UntilAll("play",
             [&](const Client& it) { return it.ending() || it.applied_frames() >= goals[&it]; });
  }
  /// How many of each server's rooms have this name and can be joined.
  int RoomsCalled(const std::string& name) {
    int count = 0;
    for (const Server& server : servers) {
      const HttpAnswer answer = server.admin.Get("/api/rooms");
      for (const auto& room : answer.status == 200 ? answer.json() : nlohmann::json())
        count += room["name"] == name && room["private"] == false ? 1 : 0;
    }
    return count;
  }
  static double Gold(const Client& it) {
    return it.replica().own()->ValueAt(kBuiltInValues, it.replica().step());
  }

  RedisProcess redis;
  TempFolder game;
  std::deque<Server> servers;
  std::list<UdpClient> clients;
};

TEST_F(ThreeServers, ThreeHundredBotsThatKnowOneAddressSpreadOverAllThree) {
  Start(16);
  Process load({"statecraft-load", servers[0].process.address(), "--players", "300", "--seconds",
                "100", "--join-rate", "200"},
               game);
  Until("the bots", [&] { return Players(0) + Players(1) + Players(2) == 300; });
  EXPECT_THAT((std::array{Players(0), Players(1), Players(2)}), Each(testing::Ge(50)));
}

TEST_F(ThreeServers, PlayersWhoNameOneRoomAtDifferentServersAtOnceMeetInIt) {
  Start(16);
  for (size_t i = 0; i < 30; ++i)
    Connect(i % 3, {.room = (i % 2 == 0 ? "Den *\\" : "dEN *\\") + std::to_string(i / 3),
                    .wants_roster = true});
  UntilAll("the meetings", [](const Client& it) { return it.bulletin().roster().size() == 3; });
  EXPECT_EQ(Players(0) + Players(1) + Players(2), 30);
}

TEST_F(ThreeServers, TwoHundredJoinsThroughDifferentServersForARoomOfAHundredAdmitExactlyAHundred) {
  Start(100);
  for (size_t i = 0; i < 200; ++i) Connect(i % 3, {.room = "final"});
  UntilAll("the answers", Settled);
  std::map<std::string, int> outcomes;
  for (UdpClient& it : clients)
    ++outcomes[it.client().ending() ? it.client().ending()->message : "playing"];
  EXPECT_EQ(outcomes,
            (std::map<std::string, int>{{"playing", 100},
                                        {"the room 'final' is full (100 of 100 players)", 100}}));
}

TEST_F(ThreeServers, TheListInviteCodesAndProgressWorkAcrossTheFleet) {
  Start(16);
  Client& host = Join(0, {.make_private = true, .wants_roster = true});
  for (size_t server = 0; server < 3; ++server) Join(server, {.invite = host.invite()});
  Until("the guests", [&] { return host.bulletin().roster().size() == 4; });

  // Each visit takes the player from a seat that is still held, wherever that is.
  const Key ada{7};
  Client* last = nullptr;
  for (size_t visit = 0; visit < 4; ++visit) {
    Client& client = Join(visit % 3, {.room = "room " + std::to_string(visit), .player_key = ada});
    EXPECT_EQ(Gold(client), visit);
    client.Command("earn");
    Until("the save", [&] { return !client.bulletin().saved().empty(); });
    if (last != nullptr && !last->ending()) last->Command("earn");
    Until("one writer", [&] { return last == nullptr || last->ending(); });
    last = &client;
  }
  for (size_t server = 0; server < 3; ++server) {
    Until("the list", [&] {
      const std::vector<ListedRoom> rooms =
          Join(server, {.lists_rooms = true}).bulletin().rooms().value();
      return rooms.size() == 1 && rooms[0].name == "room 3";
    });
  }
}

TEST_F(ThreeServers, KillingRedisDisconnectsNobodyAndTheDirectoryHeals) {
  Start(16);
  for (size_t i = 0; i < 60; ++i) Connect(0, {.room = std::to_string(i % 6)});
  UntilAll("the joins", Settled);
  redis.Kill();
  for (const Server& server : servers) server.process.Await("going on alone");
  PlayOn();
  EXPECT_FALSE(Join(1).ending()) << "any free seat needs no directory";
  EXPECT_THAT(Join(1, {.room = "new"}).ending()->message, HasSubstr("directory is down"));
  clients.pop_back();

  redis.Start();
  for (const Server& server : servers)
    Until("Redis", [&] { return server.process.err().contains("answers again"); });
  for (size_t i = 0; i < 18; ++i) Connect(i / 6, {.room = std::to_string(i % 6)});
  UntilAll("the joins", Settled);
  PlayOn();
  for (int room = 0; room < 6; ++room) EXPECT_EQ(RoomsCalled(std::to_string(room)), 1);
  for (UdpClient& it : clients)
    EXPECT_EQ(std::pair(it.client().ending().has_value(), it.client().scene()),
              std::pair(false, 1U));
}

TEST_F(ThreeServers, AServerThatComesBackToFindItsRoomsNameTakenGivesItUp) {
  Start(16);
  Join(0, {.room = "den"});
  ASSERT_EQ(Players(0), 1);
  // Its client is not polled meanwhile, and so stays.
  std::list<UdpClient> frozen = std::exchange(clients, {});
  servers[0].process.Signal(SIGSTOP);
  Until("the expiry", [&] { return servers[1].admin.Get("/api/fleet").json().size() == 2; });
  EXPECT_FALSE(Join(1, {.room = "den"}).ending());
  servers[0].process.Signal(SIGCONT);
  Until("one owner", [&] { return RoomsCalled("den") == 1; });
  Join(0, {.room = "den"});
  EXPECT_EQ(Players(0), 1);
}

TEST_F(ThreeServers, KillingOneServerDisturbsOnlyItsOwnPlayersWhoMeetAgainElsewhere) {
  Start(16);
  for (size_t i = 0; i < 45; ++i) Connect(0, {.room = std::to_string(i % 9), .wants_roster = true});
  UntilAll("the joins", Settled);
  for (UdpClient& it : clients) it.client().Command("earn");
  UntilAll("the saves", [](const Client& it) { return !it.bulletin().saved().empty(); });
  const int victims = Players(0);
  ASSERT_GT(victims, 0);
  servers[0].process.Signal(SIGKILL);
  Until("the return", [&] { return Players(1) + Players(2) == 45; });
  PlayOn();
  int moved = 0;
  for (UdpClient& it : clients) {
    ASSERT_FALSE(it.client().ending());
    moved += it.client().scene() > 1 ? 1 : 0;
    EXPECT_EQ(Gold(it.client()), 1);
  }
  EXPECT_EQ(moved, victims);
  UntilAll("the parties", [](const Client& it) { return it.bulletin().roster().size() == 5; });
}

TEST_F(ThreeServers, ADrainingServerGetsNoNewPlayersAndHandsItsOwnOn) {
  Start(4);
  Client& veteran = Join(0);
  ASSERT_EQ(Players(0), 1);
  servers[0].process.Signal(SIGTERM);
  Until("the news", [&] {
    return servers[1].admin.Get("/api/fleet").body.contains(R"("draining":true)") ||
           veteran.scene() > 1;
  });
  for (int i = 0; i < 8; ++i) Connect(1);
  Until("the move", [&] { return Players(1) + Players(2) == 9; });
  EXPECT_EQ(servers[0].process.Wait(), 0);
  EXPECT_THAT(servers[0].process.err(), HasSubstr("joins: 1;"));
  EXPECT_FALSE(veteran.ending());
}

TEST(Redis, AWrongPasswordOrUrlStopsTheServerWithoutShowingIt) {
  const RedisProcess redis;
  const TempFolder home;
  const std::string wrong = "redis://:hunter2" + redis.url().substr(redis.url().find('@'));
  for (const auto& [url, cause] :
       {std::pair(wrong, "WRONGPASS"), {"http://:hunter2@x/y", "expected redis://"}}) {
    Process server({"statecraft-server", "--bind", "127.0.0.1", "--port", "0", "--redis", url},
                   home);
    EXPECT_EQ(server.Wait(), 1);
    EXPECT_THAT(server.err(), AllOf(HasSubstr(cause), testing::Not(HasSubstr("hunter2"))));
  }
}

TEST(Redis, APlayerHasOneWriterAndWhatWasSavedBeforeTheFleetComesAlong) {
  const RedisProcess redis;
  const TempFolder home;
  {
    SqliteSaves alone(home.path(), "game");
    alone.Write({{"ada", alone.Take({"ada"}, false)["ada"].With({{"gold", 0.1}, {"fame", 2}})}});
  }
  const auto first = SaveLocation{home.path(), RedisUrl::Parse(redis.url())}.Open("game");
  RedisSaves second(RedisUrl::Parse(redis.url()), "Game");
  first->Check();
  const SaveRecord record = first->Take({"ada"}, false)["ada"].With({{"fame", 3}});
  EXPECT_THAT(first->Write({{"ada", record}}), testing::IsEmpty());
  EXPECT_THAT(second.Take({"ada"}, false), testing::IsEmpty());
  EXPECT_EQ(second.Take({"ada"}, true)["ada"].values, (NamedValues{{"gold", 0.1}, {"fame", 3}}));
  second.Release({"ada"});
  ASSERT_EQ(redis.Cli({"del", RedisPrefix("game") + "lease:" + PlayerHash("ada")}), "1\n")
      << "as if it had expired";
  EXPECT_THAT(first->Write({{"ada", record.With({{"fame", 99}})}}), testing::ElementsAre("ada"));
  EXPECT_EQ(first->Take({"ada"}, false)["ada"], record);
}

TEST(Redis, UrlsAreReadAsRedisCliReadsThem) {
  const auto parts = [](const std::string& text) {
    const RedisUrl url = RedisUrl::Parse(text);
    return url.user + " " + url.password + " " + url.server.ToString() + " " +
           std::to_string(url.database);
  };
  EXPECT_EQ(parts("redis://pw@host"), " pw host:6379 0");
  EXPECT_EQ(parts("VALKEY://me:p%40w@[::1]:7/3"), "me p@w [::1]:7 3");
  for (const char* refused : {"valkeys://:pw@host", "rediss://:pw@host", "unix://pw@host"})
    EXPECT_THROW(RedisUrl::Parse(refused), std::runtime_error) << refused;
}

TEST(Redis, TheDocumentedAclIsEnoughAndEachNewReasonForAnOutageIsLogged) {
  RedisProcess redis;
  const std::string page = ReadFile(SourceFolder() / "docs/fleet.md", 1 << 20);
  const size_t start = page.find("ACL SETUSER");
  std::istringstream rule(page.substr(start, page.find("```", start) - start));
  ASSERT_EQ(redis.Cli(std::ranges::to<std::vector>(std::views::istream<std::string>(rule))),
            "OK\n");
  const TempFolder home;
  TestGame{
      .settings = "name = 'test'",
      .kinds =
          {{"player",
            "params.steps = { save = true }\nstates.a.step = [{ do = 'add', param = 'steps' }]"}}}
      .WriteTo(home);
  const std::string url = "redis://statecraft:PASSWORD@127.0.0.1:" + redis.port();
  const ServerProcess server(
      {home.path(), "--redis", url}, home,
      {"AGONES_SDK_HTTP_PORT=" + FreePort(), "STATECRAFT_PUBLIC_ADDRESS=127.0.0.1"});
  for (const bool lists : {false, true}) {
    UdpClient udp(HostPort::Parse(server.address()), {.room = "den", .lists_rooms = lists});
    Eventually("an answer", [&] {
      udp.Poll(std::chrono::milliseconds(5));
      return udp.client().bulletin().rooms() || !udp.client().bulletin().saved().empty();
    });
  }
  EXPECT_EQ(
      Process({"statecraft-server", "saves", "export", "--game", "test", "--redis", url}, home)
          .Wait(),
      0);
  EXPECT_EQ(redis.Cli({"acl", "log"}), "\n");

  redis.Kill();
  server.Await("Connection refused; going on alone");
  redis.Start();
  server.Await("WRONGPASS invalid username-password pair or user is disabled.; going on alone");
}

}  // namespace
}  // namespace statecraft
