#include <gmock/gmock.h>

#include <csignal>

#include "client/native/udp_client.h"
#include "server/saves/sqlite_saves.h"
#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/match.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

TestGame Saving(const std::string& parameters, const std::string& hook = "[]") {
  return {.settings = "name = 'test'",
          .kinds = {{"player", "params = { " + parameters + " }\nstates.a.step = " + hook}}};
}

// The real store, which a test can have fail or stand still.
class Flaky final : public SaveBackend {
 public:
  explicit Flaky(const TempFolder& folder)
      : real_(OpenSqliteSaves(SaveFile(folder.path()), "test")) {}

  std::optional<NamedValues> Take(const std::string& player_id, bool insist) override {
    if (unreadable) throw std::runtime_error("disk I/O error");
    return real_->Take(player_id, insist);
  }
  std::vector<std::string> Write(const std::map<std::string, NamedValues>& changes) override {
    const std::scoped_lock lock(gate);
    if (full) throw std::runtime_error("database or disk is full");
    return real_->Write(changes);
  }
  void Release(const std::string& /*player_id*/) override {}

  std::atomic<bool> full = false;
  std::atomic<bool> unreadable = false;
  std::mutex gate;

 private:
  std::unique_ptr<SaveBackend> real_;
};

class Saves : public testing::Test {
 public:
  /// Stops the last server, and starts one on the same folder.
  void Start(const std::string& parameters) {
    if (match) match->shard().Stop(match->now());
    match.emplace(Saving(parameters).Load());
    auto backend = std::make_unique<Flaky>(folder);
    disk = backend.get();
    match->server().set_saves(std::move(backend));
    match->on_step = [this] { match->server().saves()->Settle(); };
  }
  Entity& Join(const Key& key, const std::string& room = "") {
    client = &match->Join({.name = "Ada", .room = room, .player_key = key});
    return match->CharacterOf(*client);
  }

  TempFolder folder;
  std::optional<Match> match;
  Flaky* disk = nullptr;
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

  // As another server of a fleet would.
  disk->Write({{(*client)->player_id(), {{"best", 9}}}});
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
  newer[63] = 2;
  Saving("best = { save = true }").WriteTo(folder);
  for (const std::string& content :
       {scribbled, newer, sound.substr(0, 4096 + 99), std::string(9000, 'x')}) {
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
    const auto store = OpenSqliteSaves(SaveFile(home.path() / "statecraft"), "test");
    for (size_t i = 0; i < confirmed.size(); ++i) {
      if (!clients[i].client().joined()) continue;
      EXPECT_GE((*store->Take(clients[i].client().player_id(), false))["steps"], confirmed[i]);
    }
  }
}

}  // namespace
}  // namespace statecraft
