#include "client/core/menus.h"
#include "client/load/random_player.h"
#include "server/recording/recording_writer.h"
#include "server/recording/verify.h"
#include "server/saves/redis_saves.h"
#include "server/saves/save_export.h"
#include "server/saves/sqlite_saves.h"
#include "server/saves/stored_values.h"
#include "shared/platform/files.h"
#include "tests/server/scripting/scripted.h"
#include "tests/support/eventually.h"
#include "tests/support/property.h"
#include "tests/support/redis_process.h"
#include "tests/support/saving_server.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

Value RandomValue(Random& random, int depth) {
  const auto text = [&] {
    static const std::vector<std::string> pieces = {"a", "\"", "\\", "민", "5", " ", "{"};
    return pieces[random.Next() % pieces.size()] + pieces[random.Next() % pieces.size()];
  };
  const uint64_t type = depth == 0 ? 2 + random.Next() % 3 : random.Next() % (depth < 3 ? 5 : 3);
  if (type == 0) return random.Chance(0.5) ? random.Between(-1e15, 1e15) : random.Between(0, 1e-3);
  if (type == 1) return Value::Flag(random.Chance(0.5));
  if (type == 2) return Value::Text(text() + (random.Chance(0.3) ? "\n" : ""));
  std::vector<Value> items;
  std::vector<Value::Member> members;
  for (uint64_t left = random.Next() % 4; left > 0; --left)
    members.emplace_back(text(), items.emplace_back(RandomValue(random, depth + 1)));
  return type == 3 ? Value::List(items) : Value::Table(members);
}

TEST(Contents, ComeBackWholeFromEachStoreAndFromAnExport) {
  const TempFolder home;
  const RedisProcess redis;
  SqliteSaves sqlite(home.path(), "test");
  RedisSaves fleet(RedisUrl::Parse(redis.url()), "test");
  ForAllSeeds(30, [&](Random& random) {
    const SaveRecord record = SaveRecord().With(
        {{"bag", RandomValue(random, 0)}, {"five", Value::Text("5")}, {"gold", 5}});
    for (SaveBackend* backend : std::initializer_list<SaveBackend*>{&sqlite, &fleet}) {
      backend->Take({"ada"}, true);
      backend->Write({{"ada", record}});
      EXPECT_EQ(backend->Read({"ada"})["ada"], record);
    }
    EXPECT_EQ(ReadExport(ExportLine("test", "ada", record), "")["test"]["ada"], record);
  });
  EXPECT_FALSE(ParseStoredValue(std::string(100'000, '[')));
}

TEST(Contents, AreAddedToSavesOfTheFirstReleaseInSqliteAndInRedis) {
  const TempFolder home;
  const auto file =
      home.Write("saves.sqlite3",
                 ReadFile(SourceFolder() / "tests/release-1/files/state/saves.sqlite3", 1 << 20));
  const auto version = [&] { return Sqlite(file).Ask("PRAGMA user_version"); };
  const std::string game = SaveTables(file).Games().at(0);
  const RedisProcess redis;
  redis.Cli({"hset", RedisPrefix(game) + "saved:" + PlayerHash("ada"), "gold", "41", "ratio",
             "0.25", "seen", "1"});
  SqliteSaves sqlite(home.path(), game);
  RedisSaves fleet(RedisUrl::Parse(redis.url()), game);
  EXPECT_EQ(version(), "1") << "the first release can still open it";
  const Value bag = Value::Table({{"axe", 1}});
  for (SaveBackend* backend : std::initializer_list<SaveBackend*>{&sqlite, &fleet}) {
    backend->Write({{"ada", backend->Take({"ada"}, true)["ada"].With({{"bag", bag}})}});
    EXPECT_EQ(backend->Read({"ada"})["ada"].values,
              (NamedValues{{"bag", bag}, {"gold", 41}, {"ratio", 0.25}, {"seen", 1}}));
  }
  EXPECT_EQ(version(), "2");
  redis.Cli({"hset", RedisPrefix(game) + "about:" + PlayerHash("ada"), "format", "3"});
  EXPECT_THAT([&] { fleet.Read({"ada"}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("newer server")));
}

TEST(Contents, APurchaseIsSavedWholeOrNotAtAllAndOutlastsAChangeOfType) {
  const auto shop = Scripted(R"(return { act = print, on_command = function(self, command)
    self.gold = self.gold - 1
    self.bag.axes = (self.bag.axes or 0) + 1
    if command.argument == 8 then return "no" end
    if command.argument == 9 then while true do end end
  end })")
                        .Load();
  ForAllSeeds(3, [&](Random& random) {
    const TempFolder home;
    SavingServer match("", SaveLocation{home.path()});
    const auto host = [&](const std::shared_ptr<const Game>& game) {
      match.server().Reload(std::make_shared<const GameVersion>(game));
      match.Run(45);
    };
    host(shop);
    TestClient& client = match.Join({.player_key = Key{1}});
    SqliteSaves reader(home.path(), "test");
    const auto stored = [&] { return reader.Read({client->player_id()}).begin()->second.values; };
    for (int round = 0; round < 30; ++round) {
      client->Command("bet", std::to_string(6 + random.Next() % 4));
      match.disk().full = random.Chance(0.3);
      match.Run(15);
      if (NamedValues values = stored(); !values.empty()) {
        ASSERT_TRUE(values["bag"].Find("axes"));
        EXPECT_EQ(values["gold"].number() + values["bag"].Find("axes")->number(), 10);
      }
    }
    match.disk().full = false;
    const Value bag = match.CharacterOf(client).Read(*shop->player->behaviour.FindParameter("bag"));
    Eventually("the last save", [&] {
      match.Run(1);
      return stored()["bag"] == bag && client->bulletin().saved_contents().contains("bag");
    });
    host(Saving("bag = { value = 3, save = true }").Load());
    EXPECT_EQ(match.CharacterOf(client).Get("bag"), 3);
    host(shop);
    EXPECT_EQ(ContentOf(match.CharacterOf(client), "bag"), ToJson(bag));
  });
}

TEST(Contents, ReachOnlyThoseWhoMaySeeThemOnABadLinkAsDoMessagesAndEventsValues) {
  TestGame game = Scripted(Acting(R"(self.note = "hi" self.bag = { "axe" } self.level = 3
    self:send("gift", { n = 1 }) self:announce{ who = "self", text = "psst" } self:emit{ name = "ding", value = 2.5 })"),
                           "emits = ['ding']\nparams.level = 1");
  std::string& player = game.kinds["player"];
  player.replace(player.find("hp = 100"), 8, "hp = '100 * level'");
  Match match(game.Load(),
              {.faults = {std::chrono::milliseconds(40), std::chrono::milliseconds(20), 0.2}});
  TestClient& ada = match.Join();
  TestClient& bo = match.Join();
  std::vector<float> dings;
  bo.on_snapshot = [&](Client& client) {
    for (const Happening& it : client.replica().happenings()) {
      if (it.type == Happening::Type::kEvent) dings.push_back(it.value);
    }
  };
  ada->controls().Tap(0);
  match.Run(180);
  const uint32_t id = ada.id();
  const Value note = Value::Text("hi");
  EXPECT_THAT(ada->bulletin().ContentsOf(id),
              ElementsAre(Pair("bag", Value::List({Value::Text("axe")})), Pair("note", note)));
  EXPECT_THAT(bo->bulletin().ContentsOf(id), ElementsAre(Pair("note", note)));
  EXPECT_EQ(ToJson(ada->bulletin().TakeMessage().value().value), R"({"n":1})");
  EXPECT_EQ(ada->bulletin().TakeChat().value().text, "psst");
  EXPECT_FALSE(bo->bulletin().TakeMessage() || bo->bulletin().TakeChat());
  EXPECT_THAT(dings, ElementsAre(2.5));
  EXPECT_EQ(bo.Sees(id)->MaxHpAt(bo->replica().step()), 300);

  TestClient& late = match.Join({.spectate = true});
  match.Run(120);
  EXPECT_THAT(late->bulletin().ContentsOf(id), ElementsAre(Pair("note", note)));
  ada.SetLoss(0);
  ada->Leave();
  match.Run(5 * kStepsPerSecond);
  EXPECT_THAT(bo->bulletin().ContentsOf(id), IsEmpty());
}

TEST(Village, BotsFightAndTalkAndTheRecordingVerifies) {
  const TempFolder home;
  uint32_t steps = 0;
  {
    RecordingWriter writer(home.path() / "matches",
                           [](const std::filesystem::path& /*file*/, const std::string& why) {
                             ADD_FAILURE() << why;
                           });
    {
      SqliteSaves saves(home.path(), "village");
      Match earlier(LoadFromSource("shared/games/village"));
      const std::string id = earlier.Join({.player_key = Key{1}})->player_id();
      saves.Write(
          {{id, saves.Take({id}, true)[id].With({{"weapon", Value::Text("Venom blade")}})}});
    }
    Match match(VersionOf(SourceFolder() / "shared/games/village"));
    match.server().set_saves(
        std::make_unique<SaveStore>(SaveLocation{home.path()}.Open("village")));
    match.on_step = [&] { match.server().saves()->Settle(); };
    match.server().recording_writer = &writer;
    std::set<std::string> speakers;
    for (uint8_t seed = 1; seed <= 6; ++seed) {
      const auto play = [&speakers, seed, bot = RandomPlayer(seed)](Client& client,
                                                                    uint32_t frame) mutable {
        bot.Play(client, frame);
        if (seed > 2 && frame % 120 < 60) client.controls().SetStick({1, 0});
        for (const Menu& menu : MenusOf(client)) speakers.insert(menu.title);
      };
      match.Join({.player_key = Key{seed}, .before_frame = play});
    }
    match.Run(40 * kStepsPerSecond);
    EXPECT_THAT(speakers, testing::IsSupersetOf({"bag", "Mira the merchant"}));
    double xp = 0;
    for (const Entity& it : match.room().entities()) xp += it.Get("xp");
    EXPECT_GT(xp, 0);
    EXPECT_LT(match.room().scripts()->bytes(), 100 << 10);
    steps = match.room().step();
    match.shard().Stop(match.now());
  }
  for (const auto& entry : std::filesystem::directory_iterator(home.path() / "matches")) {
    if (!entry.is_regular_file()) continue;
    const Verification outcome = Verify(entry.path(), BuiltIns());
    EXPECT_EQ(std::pair(outcome.steps, outcome.differs), std::pair(std::exchange(steps, 0), false));
  }
  EXPECT_EQ(steps, 0);
}

}  // namespace
}  // namespace statecraft
