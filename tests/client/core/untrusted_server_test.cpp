#include <gmock/gmock.h>

#include "client/core/scene.h"
#include "client/replica/scenery.h"
#include "client/session/tracing.h"
#include "proto/manifest.pb.h"
#include "proto/scenery.pb.h"
#include "tests/support/match.h"
#include "tests/support/property.h"
#include "tests/support/served.h"

namespace statecraft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const char* const kGame = "shared/games/dungeon";

TEST(UntrustedServer, AnInconsistentOrOversizedManifestIsRefusedByName) {
  const Served served(kGame);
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
  const Served served(kGame);
  ASSERT_FALSE(DecodeScenery(served.catalog, served.assets).layers.empty());
  const auto decode = [&](size_t index, const std::string& content) {
    std::vector<std::string> assets = served.assets;
    assets[index] = content;
    return [&served, assets] { DecodeScenery(served.catalog, assets); };
  };
  wire::Scenery damaged;
  ASSERT_TRUE(damaged.ParseFromString(served.scenery));
  damaged.mutable_layers(0)->set_cells(0, 1 << 20);
  EXPECT_THAT(decode(0, Packed(damaged.SerializeAsString(), 1)),
              ThrowsMessage<std::runtime_error>(HasSubstr("tile index")));
  EXPECT_THAT(decode(0, Packed(std::string(kLargestScenery + 1, '\0'), 1)),
              ThrowsMessage<std::runtime_error>(HasSubstr("oversized map")));
  EXPECT_THAT(decode(0, served.assets[0].substr(0, 99)),
              ThrowsMessage<std::runtime_error>(HasSubstr("map")));
  EXPECT_THAT(decode(1, FakePng(99, 0x7F)), ThrowsMessage<std::runtime_error>(HasSubstr("image")));
}

TEST(UntrustedServer, ADamagedSnapshotIsRefusedOrSafeToDraw) {
  const Served served(kGame);
  Simulation room(served.game_version.game, 1);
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

}  // namespace
}  // namespace statecraft
