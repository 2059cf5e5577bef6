#include "client/core/downloads.h"

#include <gtest/gtest.h>

#include "client/native/disk_assets.h"
#include "tests/support/match.h"
#include "tests/support/served.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

TestGame WithArt(size_t bytes) {
  return {.kinds = {{"player", "sheet = 'hero.json'\nhp = 1\n[states.a]"}},
          .files = {{"hero.json",
                     R"({"frames": [{"duration": 1}], "meta": {"image": "C:\\art\\hero.png"}})"},
                    {"hero.png", FakePng(bytes)}}};
}

TEST(Downloads, FiveMegabytesArriveInUnderTenSecondsOnALossyLinkAndDisturbNobody) {
  const TempFolder cache;
  Match match(WithArt(5'000'000).Load(), {.faults = {milliseconds(50), {}, 0.02}});
  TestClient& veteran = match.Join();
  veteran.SetLoss(0);
  match.Run(30);
  uint32_t last_step = veteran->replica().step();
  veteran.on_snapshot = [&](Client& it) {
    EXPECT_EQ(it.replica().step(), last_step += kStepsPerSnapshot);
  };

  TestClient& newcomer = match.Connect({.asset_cache = cache.path()});
  std::set<size_t> progress;
  int steps = 0;
  for (; !newcomer->joined() && steps < 1200; ++steps) {
    if (const auto so_far = newcomer->download_progress())
      progress.insert(so_far->first * 10 / so_far->second);
    match.Run(1);
    ASSERT_EQ(match.room().present().size(), 1)
        << "there is no character to be hurt while it loads";
  }
  RecordProperty("simulated_ms", steps * 1000 / 60);
  EXPECT_LT(steps, 600);
  EXPECT_GE(progress.size(), 9);
  EXPECT_TRUE(newcomer->assets().at(1) == FakePng(5'000'000));
  EXPECT_LT(newcomer.bytes_down, 5'700'000);
  EXPECT_LT(match.Join({.asset_cache = cache.path()}).bytes_down, 5000)
      << "the second time it is cached";
}

TEST(Downloads, APathSlowerThanTheFirstRepeatIsStillFilled) {
  const TempFolder cache;
  Match match(WithArt(2'000'000).Load(), {.faults = {milliseconds(300)}});
  TestClient& client = match.Connect({.asset_cache = cache.path()});
  match.Run(20 * 60);
  EXPECT_TRUE(client->joined());
  EXPECT_LT(client.bytes_down, 2'600'000);
}

TEST(Downloads, ADamagedCacheIsFetchedAgainAndAWrongAssetIsRefused) {
  const TempFolder cache;
  const std::vector<Catalog::Asset> assets = {{HashOf("right"), 5}};
  cache.Write(ToHex(assets[0].hash), "rotten");
  Downloads downloads(assets, &DiskAssets(), cache.path());
  EXPECT_FALSE(downloads.Take("wrong"));
  EXPECT_TRUE(downloads.Take("right"));
  EXPECT_TRUE(Downloads(assets, &DiskAssets(), cache.path()).done());
}

TEST(Assets, OnlyPngFilesLeaveTheServer) {
  TestGame game = WithArt(100);
  game.files["hero.png"] = "statecraft-secret-key 1 ...";
  EXPECT_EQ(GameVersion(game.Load()).packages[0]->assets.size(), 1);
}

TEST(Downloads, OneClientKeepsToItsRateAndManyShareAPartOfEachSlice) {
  const auto bytes_in_a_second = [](size_t count) {
    const TempFolder cache;
    Match match(WithArt(4'000'000).Load());
    std::vector<TestClient*> clients(count);
    for (TestClient*& client : clients) client = &match.Connect({.asset_cache = cache.path()});
    match.Run(30);
    for (TestClient* client : clients) client->bytes_down = 0;
    match.Run(kStepsPerSecond);
    size_t total = 0;
    for (TestClient* client : clients) {
      EXPECT_GT(client->bytes_down, 25'000) << "nobody is starved";
      total += client->bytes_down;
    }
    return total;
  };
  EXPECT_NEAR(bytes_in_a_second(1), 1e6, 1e5);
  EXPECT_LT(bytes_in_a_second(60), 20e6);
}

TEST(Downloads, TheCacheGivesUpWhatHasGoneUnusedForLongest) {
  const TempFolder cache;
  DiskAssetStore store(2500);
  cache.Write("notes.txt", std::string(9000, 'x'));
  for (const uint8_t asset : {1, 2}) {
    store.Keep(cache.path(), Key{asset}, std::string(1000, 'x'));
    last_write_time(cache.path() / ToHex(Key{asset}),
                    std::filesystem::file_time_type::clock::now() - std::chrono::hours(9 - asset));
  }
  store.Load(cache.path(), Key{1}, 1000);
  store.Keep(cache.path(), Key{3}, std::string(1000, 'x'));
  for (const uint8_t asset : {1, 2, 3})
    EXPECT_EQ(exists(cache.path() / ToHex(Key{asset})), asset != 2);
  EXPECT_TRUE(exists(cache.path() / "notes.txt"));
}

TEST(Downloads, SoundsComeOnlyToAClientThatPlaysThemAndBadOnesAreNamed) {
  const std::string wave = "RIFF....WAVE" + std::string(3000, 'w');
  TestGame game{.kinds = {{"player", "sounds = { A = 'sounds\\ouch.wav' }\n[states.a]"}},
                .files = {{"sounds/ouch.wav", wave}}};
  Match match(game.Load());
  TestClient& hearing = match.Join({.asset_cache = "any", .wants_sounds = true});
  EXPECT_EQ(hearing->assets().back(), wave);
  EXPECT_EQ(hearing->replica().own()->kind->cues, (std::map<std::string, uint32_t>{{"a", 0}}));
  EXPECT_EQ(match.Join({.asset_cache = "any"})->assets().size(), 1);

  game.files["sounds/ouch.wav"] = "a secret of the server's";
  EXPECT_TRUE(Match(game.Load())
                  .Join({.asset_cache = "any", .wants_sounds = true})
                  ->catalog()
                  .sounds.empty());
  game.kinds["player"] = "sounds = { b = 'sounds/ouch.wav' }\n[states.a]";
  EXPECT_TRUE(game.Check().at(0).contains("event or innermost state 'b'"));
}

}  // namespace
}  // namespace statecraft
