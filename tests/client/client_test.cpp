#include <gmock/gmock.h>
#include <zlib.h>

#include "client/core/scene.h"
#include "client/core/scenery.h"
#include "client/core/tracing.h"
#include "client/load/histogram.h"
#include "proto/connection.pb.h"
#include "proto/manifest.pb.h"
#include "tests/support/match.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Only its header is a PNG's, which is all that the server and the library look at.
std::string FakePng(size_t bytes, char side_high_byte = 0) {
  std::string png("\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\0\x10\0\0\0\x10", 24);
  png[18] = side_high_byte;
  for (Random random(bytes); png.size() < bytes;) png += static_cast<char>(random.Next());
  return png;
}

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
  Downloads downloads(assets, cache.path());
  EXPECT_FALSE(downloads.Take("wrong"));
  EXPECT_TRUE(downloads.Take("right"));
  EXPECT_TRUE(Downloads(assets, cache.path()).done());
}

TEST(Assets, OnlyPngFilesLeaveTheServer) {
  TestGame game = WithArt(100);
  game.files["hero.png"] = "statecraft-secret-key 1 ...";
  EXPECT_EQ(Edition(game.Load()).stagings[0]->assets.size(), 1);
}

TEST(Chat, ReachesTheRoomAsTextAndAFloodIsKicked) {
  Match match(TestGame().Load(), {.faults = {milliseconds(20), {}, 0.2}});
  TestClient& speaker = match.Join({.name = "Zoë"});
  TestClient& listener = match.Join();
  TestClient& elsewhere = match.Join({.room = "other"});
  speaker->Say("%s <b>hi</b>");
  speaker->Say("two\nlines");
  match.Run(120);
  const ChatLine line = listener->bulletin().TakeChat().value();
  EXPECT_EQ(line.name + ": " + line.text, "Zoë: %s <b>hi</b>");
  EXPECT_FALSE(listener->bulletin().TakeChat() || elsewhere->bulletin().TakeChat());
  speaker->bulletin().TakeChat();
  EXPECT_THAT(speaker->bulletin().TakeChat()->text, HasSubstr("no control characters"));

  for (int i = 0; i < 100; ++i) speaker->Say("spam");
  match.Run(600);
  ASSERT_TRUE(speaker->ending());
  EXPECT_EQ(speaker->ending()->reason, Ending::Reason::kKicked);
  int heard = 0;
  while (listener->bulletin().TakeChat()) ++heard;
  EXPECT_LE(heard, 5);
}

TEST(Spectators, TakeNoSeatAndFollowThePlayersInTurn) {
  Match match(TestGame{.settings = "room_size = 2\nspectators = 1\nview_range = [5, 5]"}.Load());
  TestClient& spectator = match.Join({.spectate = true});
  EXPECT_EQ(spectator->focus(), 0);
  TestClient& first = match.Join();
  TestClient& second = match.Join();
  EXPECT_EQ(second->room(), spectator->room());
  match.room().Teleport(match.CharacterOf(second), {30, 1});
  spectator->controls().SetStick({1, 0});
  match.Run(10);
  EXPECT_EQ(spectator->focus(), first.id());
  EXPECT_FALSE(spectator.Sees(second.id()) || spectator->replica().own());
  EXPECT_EQ(match.CharacterOf(first).body.feet.x, 2.5);
  spectator->Watch(false);
  match.Run(10);
  EXPECT_TRUE(spectator.Sees(second.id()) && !spectator.Sees(first.id()));
  second->Leave();
  TestClient& extra = match.Connect({.room = "room-1", .spectate = true});
  match.Run(10);
  EXPECT_EQ(spectator->focus(), first.id());
  EXPECT_THAT(extra->ending()->message, HasSubstr("1 of 1 spectators"));
}

TEST(Inspecting, GivesTheServersOwnShapesAndTheLinksFigures) {
  TestGame game = BundledOn("platformer", {"P.........", "##########"});
  game.objects = {
      R"({"type": "goblin", "x": 9, "y": 1, "properties": [{"name": "chase_range", "value": 2.5}]})"};
  Match match(game.Load());
  TestClient& client = match.Join({.faults = {milliseconds(50), {}, 0.1}});
  client->set_inspecting(true);
  std::map<Shape::Type, float> seen;
  client.on_snapshot = [&](Client& it) {
    for (const Shape& shape : it.shapes().latest()) seen[shape.type] = shape.numbers[0];
  };
  for (int swing = 0; swing < 20; ++swing) {
    client->controls().Tap(1);
    match.Run(60);
  }
  EXPECT_EQ(seen.at(Shape::Type::kSenseCircle), 2.5) << "this goblin's own range";
  EXPECT_EQ(seen.at(Shape::Type::kAttackCircle), 1);
  EXPECT_TRUE(seen.contains(Shape::Type::kHitBox) && seen.contains(Shape::Type::kProbe));
  const LinkFigures figures = client->figures();
  EXPECT_NEAR(ToSeconds(figures.round_trip), 0.125, 0.03);
  EXPECT_NEAR(static_cast<double>(figures.arrived) / static_cast<double>(figures.sent), 0.9, 0.06);
}

wire::ServerMessage Opened(const SharedMessage& bytes) {
  wire::ServerMessage message;
  message.ParseFromString(*bytes);
  return message;
}

struct Served {
  std::shared_ptr<const Game> game = LoadFromSource("shared/games/dungeon");
  Staging staging = *Edition(game).stagings[0];
  std::vector<std::string> assets = [this] {
    std::vector<std::string> contents;
    contents.reserve(staging.assets.size());
    for (const SharedMessage& asset : staging.assets) contents.push_back(Opened(asset).asset());
    return contents;
  }();
  std::string manifest = Opened(staging.manifest).manifest();
  Catalog catalog = Catalog::Decode(manifest);
};

TEST(UntrustedServer, AnInconsistentOrOversizedManifestIsRefusedByName) {
  const Served served;
  const auto decode_with = [&](const std::function<void(wire::Manifest&)>& damage) {
    return [&served, damage] {
      wire::Manifest manifest;
      manifest.ParseFromString(served.manifest);
      damage(manifest);
      Catalog::Decode(manifest.SerializeAsString());
    };
  };
  EXPECT_THAT(decode_with([](auto& it) { it.mutable_kinds(0)->clear_clips(); }),
              ThrowsMessage<std::runtime_error>(HasSubstr("clip index")));
  EXPECT_THAT(decode_with([](auto& it) { it.mutable_kinds(0)->clear_layers(); }),
              ThrowsMessage<std::runtime_error>(HasSubstr("layers")));
  EXPECT_THAT(decode_with([](auto& it) { it.mutable_images(0)->set_size(1 << 30); }),
              ThrowsMessage<std::runtime_error>(HasSubstr("size of art")));
  EXPECT_THAT(decode_with([](auto& it) { it.set_width(NAN); }),
              ThrowsMessage<std::runtime_error>(HasSubstr("map size")));
}

TEST(UntrustedServer, InconsistentOrOversizedArtIsRefusedByName) {
  const Served served;
  const wire::Scenery sound = DecodeScenery(served.catalog, served.assets);
  const auto decode = [&](size_t index, const std::string& content) {
    std::vector<std::string> assets = served.assets;
    assets[index] = content;
    return [&served, assets] { DecodeScenery(served.catalog, assets); };
  };
  const auto packed = [](const std::string& plain) {
    std::string out(compressBound(plain.size()), '\0');
    uLongf size = out.size();
    compress2(reinterpret_cast<Bytef*>(out.data()), &size, AsBytes(plain).data(), plain.size(), 1);
    return out.substr(0, size);
  };
  wire::Scenery damaged = sound;
  damaged.mutable_layers(0)->set_cells(0, 1 << 20);
  EXPECT_THAT(decode(0, packed(damaged.SerializeAsString())),
              ThrowsMessage<std::runtime_error>(HasSubstr("tile index")));
  EXPECT_THAT(decode(0, packed(std::string(kLargestScenery + 1, '\0'))),
              ThrowsMessage<std::runtime_error>(HasSubstr("oversized map")));
  EXPECT_THAT(decode(0, served.assets[0].substr(0, 99)),
              ThrowsMessage<std::runtime_error>(HasSubstr("map")));
  EXPECT_THAT(decode(1, FakePng(99, 0x7F)), ThrowsMessage<std::runtime_error>(HasSubstr("image")));
}

TEST(UntrustedServer, ADamagedSnapshotIsRefusedOrSafeToDraw) {
  const Served served;
  Room room(served.game, 1);
  Feed feed(room);
  for (int step = 0; step < 200; ++step) {
    room.Step();
    feed.Capture();
  }
  SnapshotWriter writer;
  Viewpoint viewpoint;
  const Words sound = writer.Write(feed, {{20, 12}}, viewpoint);
  int refused = 0;
  ForAllSeeds(1500, [&](Random& random) {
    std::vector<uint32_t> words(sound.begin(), sound.end());
    words[random.Next() % words.size()] = random.Next() >> (32 + random.Next() % 32);
    Replica replica(served.catalog);
    refused += replica.Apply(200, words) ? 0 : 1;
    TraceOf(served.catalog, replica);
    for (const auto& [slot, entity] : replica.entities()) {
      ASSERT_TRUE(std::isfinite(BodyAt(entity, 200.5).feet[0]));
      const LayerPose layer = LayerAt(entity, 0, 200.5);
      for (const ClipPose& clip : layer.clips()) ASSERT_LT(clip.frame, clip.clip->frame_ms.size());
    }
  });
  EXPECT_GT(refused, 300);
}

TEST(Histogram, GivesPercentilesWithinTwoPercentAndMerges) {
  Histogram low;
  Histogram high;
  for (int ms = 1; ms <= 1000; ++ms) (ms <= 500 ? low : high).Add(milliseconds(ms));
  low.Merge(high);
  EXPECT_NEAR(low.PercentileMs(0.5), 500, 10);
  EXPECT_NEAR(low.PercentileMs(0.99), 990, 20);
  EXPECT_EQ(low.PercentileMs(1), 1000);
}

}  // namespace
}  // namespace statecraft
