#include "client/core/scene.h"

#include <gtest/gtest.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

TEST(Scene, ATeleportNeverStreaksEvenIfItsPacketIsLost) {
  for (int lost = 0; lost < 8; ++lost) {
    Match match(TestGame().Load(), {.faults = {milliseconds(30), milliseconds(20)}});
    TestClient& mover = match.Join();
    TestClient& watcher = match.Join();
    match.Run(60 + lost);
    watcher.SetLoss(1);
    match.room().Teleport(match.CharacterOf(mover), {30.5F, 1});
    match.Run(lost);
    watcher.SetLoss(0);
    match.Run(20);
    std::set<double> places;
    for (int tenths = 0; tenths < 400; ++tenths) {
      places.insert(
          BodyAt(*watcher.Sees(mover.id()), watcher->replica().step() - tenths / 10.0).feet[0]);
    }
    EXPECT_EQ(places, std::set({2.5, 30.5}));
  }
}

TEST(Scene, ALateJoinerGivesTheSameClipAndFrameForEveryEntityOfBothGames) {
  for (const char* folder : {"shared/games/platformer", "shared/games/dungeon"}) {
    Match match(LoadFromSource(folder), {.faults = {milliseconds(20), milliseconds(20), 0.1}});
    TestClient& veteran = match.Join();
    veteran->controls().SetStick({1, 0});
    match.Run(137);
    TestClient& latecomer = match.Join();
    int compared = 0;
    for (int round = 0; round < 300; ++round) {
      if (round % 20 == 0) veteran->controls().Tap(round / 20 % 4);
      match.Run(1);
      const double step = std::min(veteran->replica().step(), latecomer->replica().step()) - 0.3;
      for (const auto& [slot, late] : latecomer->replica().entities()) {
        const RemoteEntity* early = veteran.Sees(late.id);
        if (early == nullptr || !early->PresentAt(step) || !late.PresentAt(step)) continue;
        for (size_t layer = 0; layer < late.layers.size(); ++layer) {
          const LayerPose a = LayerAt(*early, layer, step);
          const LayerPose b = LayerAt(late, layer, step);
          ASSERT_EQ(a.clip_count, b.clip_count);
          for (size_t i = 0; i < a.clip_count; ++i, ++compared) {
            ASSERT_EQ(std::tie(a.clips()[i].clip->name, a.clips()[i].frame),
                      std::tie(b.clips()[i].clip->name, b.clips()[i].frame));
          }
        }
      }
    }
    EXPECT_GT(compared, 1000);
  }
}

TEST(Scene, EventsWaitForThePictureAndInputDoesNotWaitForItsFrame) {
  Match match(LoadFromSource("shared/games/platformer"));
  TestClient& client = match.Join({.predicts = false});
  EventQueue events;
  client.on_snapshot = [&](Client& it) { events.Collect(it); };
  match.Run(30);
  client->Update(match.now());
  const std::vector<uint8_t> before = client.last_sent;
  client->controls().Tap(0);
  client->Update(match.now() + milliseconds(1));
  EXPECT_NE(client.last_sent, before);
  std::vector<EntityPose> poses;
  for (int step = 0; step < 20; ++step) {
    match.Run(1);
    while (const auto event = events.Next(client.client())) {
      if (event->entity != client.id()) continue;
      SampleScene(client.client(), poses);
      EXPECT_EQ(*event->name, "jump");
      EXPECT_EQ(std::ranges::find(poses, client.Sees(client.id()), &EntityPose::entity)
                    ->layer.state->name,
                "jump");
      return;
    }
  }
  FAIL() << "the jump was never told";
}

}  // namespace
}  // namespace statecraft
