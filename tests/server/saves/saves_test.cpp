#include <gmock/gmock.h>

#include <csignal>

#include "client/native/udp_client.h"
#include "server/saves/redis_saves.h"
#include "server/saves/sqlite_saves.h"
#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/process.h"
#include "tests/support/redis_process.h"
#include "tests/support/saving_server.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

class Saves : public testing::Test {
 public:
  /// Stops the last server, and starts one on the same folder.
  void Start(const std::string& parameters) {
    match.reset();
    match.emplace(parameters, location);
    disk = &match->disk();
  }

  Entity& Join(const Key& key, const std::string& room = "") {
    client = &match->Join({.name = "Ada", .room = room, .player_key = key});
    return match->CharacterOf(*client);
  }

  TempFolder folder;
  SaveLocation location{folder.path()};
  std::optional<SavingServer> match;
  FaultySaves* disk = nullptr;
  TestClient* client = nullptr;
  const Key ada{1};
};

TEST_F(Saves, AReturnToAHeldSeatReadsThemAgain) {
  Start("best = { save = true }");
  disk->unreadable = true;
  const uint32_t id = Join(ada).id;
  disk->unreadable = false;
  ASSERT_EQ(Join(ada).id, id);
  match->Run(30);
  match->CharacterOf(*client).Set("best", 5);
  match->Run(30);
  EXPECT_EQ((*client)->bulletin().saved().at("best"), 5);

  {
    SavingServer other("best = { save = true }", location);
    other.CharacterOf(other.Join({.player_key = ada})).Set("best", 9);
  }
  ASSERT_EQ(Join(ada).id, id);
  match->Run(30);
  EXPECT_EQ(match->CharacterOf(*client).Get("best"), 9);
}

TEST_F(Saves, FollowThePlayersKeyThroughRoomsAndRestartsAndNotTheName) {
  Start("best = { save = true }");
  Join(ada).Set("best", 5);
  match->Run(30);
  EXPECT_EQ((*client)->bulletin().saved().at("best"), 5);
  match->CharacterOf(*client).Set("best", 6);
  EXPECT_EQ(Join(ada, "elsewhere").Get("best"), 6) << "the old seat's last change comes first";
  match->CharacterOf(*client).Set("best", 7);
  Start("best = { save = true }");
  EXPECT_EQ(Join(Key{2}).Get("best"), 0);
  EXPECT_EQ(Join(ada).Get("best"), 7);
}

TEST_F(Saves, AddingRenamingRetypingOrDroppingAParameterDestroysNothing) {
  const std::string first =
      "gold = { save = true }, fame = { save = true }, luck = { save = true }";
  Start(first);
  Entity& before = Join(ada);
  for (const char* name : {"gold", "fame", "luck"}) before.Set(name, 2.5);

  Start(
      "coins = { save = true, renamed_from = 'Gold' }, luck = { type = 'int', save = true }, level "
      "= { value = 9, save = true }");
  Entity& after = Join(ada);
  EXPECT_EQ(std::tuple(after.Get("coins"), after.Get("luck"), after.Get("level")),
            std::tuple(2.5, 3, 9));
  after.Set("coins", 100);

  Start(first + ", coins = { save = true }");
  const Entity& again = Join(ada);
  EXPECT_EQ(std::tuple(again.Get("gold"), again.Get("fame"), again.Get("luck"), again.Get("coins")),
            std::tuple(2.5, 2.5, 2.5, 100));
}

TEST_F(Saves, TheStoreWinsWhenAReloadPutsSavingBack) {
  Start("gold = { save = true }");
  Join(ada).Set("gold", 500);
  for (const char* other : {"", ", fame = { save = true }"}) {
    Start(std::string("gold = { value = 0 }") + other);
    Join(ada).Set("gold", 7);
    match->Reload("gold = { save = true }");
    EXPECT_EQ(match->CharacterOf(*client).Get("gold"), 500);
  }
  Start("gold = { save = true }");
  EXPECT_EQ(Join(ada).Get("gold"), 500);
}

TEST_F(Saves, RetypingAndBackChangesNothing) {
  Start("gold = { save = true }");
  Join(ada).Set("gold", 5e9 + 0.5);
  for (const std::string type : {"int", "bool", "float"})
    match->Reload("gold = { save = true, type = '" + type + "' }");
  EXPECT_EQ(match->CharacterOf(*client).Get("gold"), 5e9 + 0.5);
  Start("gold = { save = true }");
  EXPECT_EQ(Join(ada).Get("gold"), 5e9 + 0.5);
}

TEST_F(Saves, AnIntIsExactUpToItsLimitOnDiskAndOnTheClient) {
  for (const double value : {3e9, -3e9 - 1, 1e15 - 1, -1e15, 2147483648.0}) {
    Start("gold = { type = 'int', save = true, share = 'owner' }");
    Join(ada).Set("gold", value);
    match->Run(30);
    const Replica& replica = (*client)->replica();
    EXPECT_EQ(replica.own()->ValueAt(kBuiltInValues, replica.step()), value);
    EXPECT_EQ((*client)->bulletin().saved().at("gold"), value);
  }
}

TEST_F(Saves, ARenamingIsRememberedOnceThePlayerHasVisited) {
  Start("gold = { save = true }");
  Join(ada).Set("gold", 500);
  match->Reload("coins = { save = true, renamed_from = 'gold' }");
  EXPECT_THAT((*client)->bulletin().saved(),
              testing::Each(testing::Key(testing::Not(HasSubstr("<")))));
  Start("money = { save = true, renamed_from = 'coins' }");
  EXPECT_EQ(Join(ada).Get("money"), 500);
}

TEST_F(Saves, ASecondServerOnTheFolderBecomesThePlayersOneWriter) {
  Start("gold = { save = true }");
  Join(ada).Set("gold", 10);
  match->Run(30);
  {
    SavingServer second("gold = { save = true }", location);
    second.CharacterOf(second.Join({.player_key = ada})).Set("gold", 500);
    second.Run(30);
    match->CharacterOf(*client).Set("gold", 11);
    match->Run(60);
    EXPECT_THAT((*client)->ending()->message, HasSubstr("joined again from elsewhere"));
  }
  EXPECT_EQ(Join(ada).Get("gold"), 500);
}

TEST_F(Saves, ServersOfDifferentGamesShareAFolder) {
  Start("gold = { save = true }");
  SavingServer other("gold = { save = true }", location, "another");
  TestClient& there = other.Join({.player_key = ada});
  Join(ada).Set("gold", 1);
  other.CharacterOf(there).Set("gold", 2);
  match->Run(30);
  other.Run(30);
  EXPECT_EQ((*client)->bulletin().saved().at("gold"), 1);
  EXPECT_EQ(there->bulletin().saved().at("gold"), 2);
}

TEST_F(Saves, NothingIsConfirmedOnceTheFolderHasGone) {
  location.state_folder /= "state";
  Start("gold = { save = true }");
  Entity& player = Join(ada);
  remove_all(location.state_folder);
  player.Set("gold", 5);
  Eventually("the failure", [&] {
    match->Run(10);
    return match->server().saves()->failures() > 0;
  });
  match->Run(30);
  EXPECT_TRUE((*client)->bulletin().saved().empty());
  EXPECT_EQ(match->server().saves()->Finish(), 1);
}

TEST_F(Saves, TheFileAloneHasEverythingOnceTheServerIsIdle) {
  Start("gold = { save = true }");
  Join(ada).Set("gold", 5);
  match->Run(30);
  Eventually("the checkpoint", [&] { return file_size(folder.path() / "saves.sqlite3-wal") == 0; });
  const TempFolder copy;
  // Closing the file in this process would drop SQLite's locks on it.
  ASSERT_EQ(Process({"cp", SaveFile(folder.path()), copy.path()}, copy).Wait(), 0);
  EXPECT_EQ(SqliteSaves(copy.path(), "test").ReadAll().at((*client)->player_id()).values.at("gold"),
            5);
}

TEST_F(Saves, ARedisThatRestartsEmptyIsGivenEveryValueAgain) {
  RedisProcess redis;
  location.redis = RedisUrl::Parse(redis.url());
  Start("gold = { save = true }, fame = { save = true }");
  Entity& player = Join(ada);
  for (const char* name : {"gold", "fame"}) player.Set(name, 5);
  match->Run(30);
  redis.Kill();
  redis.Start();
  Eventually("the values", [&] {
    return RedisSaves(*location.redis, "test").ReadAll()[(*client)->player_id()].values ==
           NamedValues{{"fame", 5}, {"gold", 5}};
  });
  match.reset();
}

TEST_F(Saves, NothingIsConfirmedUntilRedisIsSetToWriteToDisk) {
  const RedisProcess redis(std::vector<std::string>{});
  location.redis = RedisUrl::Parse(redis.url());
  Start("gold = { save = true }");
  Join(ada).Set("gold", 5);
  match->Run(60);
  EXPECT_EQ(match->server().saves()->writes(), 1);
  EXPECT_TRUE((*client)->bulletin().saved().empty());
  redis.Cli({"config", "set", "appendonly", "yes"});
  Eventually("the confirmation", [&] {
    match->Run(1);
    return !(*client)->bulletin().saved().empty();
  });
  match.reset();
}

TEST_F(Saves, AnIdleTimeoutOrALostScriptIsNoFailure) {
  const RedisProcess redis;
  location.redis = RedisUrl::Parse(redis.url());
  Start("gold = { save = true }");
  Entity& player = Join(ada);
  double gold = 0;
  for (const auto& command :
       {std::vector<std::string>{"client", "kill", "type", "normal"}, {"script", "flush"}}) {
    redis.Cli(command);
    player.Set("gold", ++gold);
    match->Run(45);
    EXPECT_EQ((*client)->bulletin().saved().at("gold"), gold);
  }
  EXPECT_EQ(match->server().saves()->failures(), 0);
  match.reset();
}

TEST_F(Saves, AFailedWriteIsCountedAndRetriedAndIsNotConfirmedMeanwhile) {
  Start("best = { save = true }");
  disk->full = true;
  Join(ada).Set("best", 5);
  match->Run(30);
  EXPECT_GT(match->server().saves()->failures(), 0);
  EXPECT_EQ(Join(ada, "elsewhere").Get("best"), 5);
  EXPECT_TRUE((*client)->bulletin().saved().empty());
  disk->full = false;
  Eventually("the retry", [&] {
    match->Run(1);
    return !(*client)->bulletin().saved().empty();
  });
  Start("best = { save = true }");
  EXPECT_EQ(Join(ada).Get("best"), 5);
}

TEST_F(Saves, WhatCouldNotBeLoadedIsNeverWrittenOver) {
  Start("best = { save = true }");
  Join(ada).Set("best", 50);
  Start("best = { save = true }");
  disk->unreadable = true;
  Join(ada).Set("best", 1);
  match->Run(30);
  EXPECT_THAT((*client)->bulletin().TakeChat()->text, HasSubstr("could not be loaded"));
  Start("best = { save = true }");
  EXPECT_EQ(Join(ada).Get("best"), 50);
}

TEST_F(Saves, AStuckDiskHoldsUpNoStep) {
  Start("best = { save = true }");
  Entity& player = Join(ada);
  match->on_step = nullptr;
  const std::scoped_lock stuck(disk->gate);
  const uint32_t step = (*client)->replica().step();
  for (int i = 1; i <= 120; ++i) {
    player.Set("best", i);
    match->Run(1);
  }
  EXPECT_EQ((*client)->replica().step(), step + 120);
}

TEST_F(Saves, ADamagedOrForeignFileStopsTheServerAndIsLeftUntouched) {
  Start("best = { save = true }");
  Join(ada).Set("best", 5);
  Start("best = { save = true }");
  match.reset();
  const std::string sound = ReadFile(SaveFile(folder.path()), 1 << 20);
  std::string scribbled = sound;
  scribbled.replace(4096, 16, 16, '\x7F');
  std::string newer = sound;
  newer[63] = 3;
  Saving("best = { save = true }").WriteTo(folder);
  for (const std::string& content :
       {scribbled, newer, sound.substr(0, 4096 + 99), std::string(9000, 'x'), std::string()}) {
    folder.Write("saves.sqlite3", content);
    Process server({"statecraft-server", folder.path(), "--state-dir", folder.path(), "--port", "0",
                    "--bind", "127.0.0.1"},
                   folder);
    EXPECT_EQ(server.Wait(), 1);
    EXPECT_THAT(server.err(),
                AllOf(HasSubstr("cannot open the saved progress"), HasSubstr("saves.sqlite3")));
    EXPECT_TRUE(ReadFile(SaveFile(folder.path()), 1 << 20) == content);
  }
}

TEST(SavesOnDisk, AHundredKillsAtRandomMomentsLoseNoConfirmedSave) {
  const TempFolder home;
  Saving("steps = { type = 'int', save = true, share = 'owner' }",
         "[{ do = 'add', param = 'steps' }]")
      .WriteTo(home);
  Random random(1);
  std::array<double, 12> confirmed{};
  for (int round = 0; round < 100; ++round) {
    ServerProcess server({home.path(), "--threads", "1"}, home);
    std::deque<UdpClient> clients;
    for (size_t i = 0; i < confirmed.size(); ++i) {
      const auto check = [&, i](Client& it, Time /*arrived*/) {
        const RemoteEntity& own = *it.replica().own();
        EXPECT_GE(own.ValueAt(kBuiltInValues, it.replica().step()), confirmed[i])
            << "in round " << round;
      };
      // A room each, so that their saves come at different moments.
      clients.emplace_back(HostPort::Parse(server.address()),
                           ClientOptions{.room = std::to_string(i),
                                         .player_key = Key{static_cast<uint8_t>(i)},
                                         .on_snapshot = check});
    }
    const auto saved = [](UdpClient& it) { return !it.client().bulletin().saved().empty(); };
    const auto poll = [&] {
      for (UdpClient& client : clients) client.Poll(std::chrono::microseconds(100));
    };
    if (round % 4 != 0) {
      Eventually("a save", [&] {
        poll();
        return std::ranges::any_of(clients, saved);
      });
    }
    for (const Time end = Clock::now() + FromSeconds(random.Between(0, 0.25)); Clock::now() < end;)
      poll();
    server.Signal(SIGKILL);
    server.Join();
    poll();
    for (size_t i = 0; i < confirmed.size(); ++i) {
      if (saved(clients[i])) confirmed[i] = clients[i].client().bulletin().saved().at("steps");
    }
    SqliteSaves store(home.path() / "statecraft", "test");
    for (size_t i = 0; i < confirmed.size(); ++i) {
      if (!clients[i].client().joined()) continue;
      EXPECT_GE(store.Read({clients[i].client().player_id()}).begin()->second.values["steps"],
                confirmed[i]);
    }
  }
}

}  // namespace
}  // namespace statecraft
