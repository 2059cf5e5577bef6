#include <gtest/gtest.h>

#include "tests/support/auditor.h"
#include "tests/support/gnats.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using Type = Happening::Type;

class Convergence : public testing::TestWithParam<const char*> {};

TEST_P(Convergence, EveryReplicaMatchesTheTruthAtEverySnapshotForAMinuteOnABadLink) {
  Match match(LoadFromSource(GetParam()),
              {.faults = {milliseconds(30), milliseconds(70), 0.2, 0.1}});
  Auditor auditor(match);
  constexpr int kClients = 6;
  std::vector<TestClient*> clients;
  for (int i = 0; i < kClients; ++i) {
    clients.push_back(&match.Connect({.before_frame = RandomPlay(i)}));
    auditor.Watch(*clients.back());
    match.Run(45);
  }
  // Scattered, so that they meet every kind of monster.
  Simulation& room = match.room();
  match.Run(300);
  for (size_t i = 0; i < clients.size(); ++i) {
    room.Teleport(match.CharacterOf(*clients[i]),
                  room.map().spawns[i * room.map().spawns.size() / (kClients + 2)].feet);
  }
  match.Run(60 * 60);
  EXPECT_GT(auditor.snapshots(), kClients * 60 * 15);
  for (TestClient* client : clients) EXPECT_FALSE((*client)->ending());
}

INSTANTIATE_TEST_SUITE_P(Games, Convergence,
                         testing::Values("tests/bench/games/rooms", "shared/games/platformer",
                                         "shared/games/dungeon"),
                         [](const auto& game) {
                           return std::filesystem::path(game.param).filename().string();
                         });

TEST(Snapshots, AClientCatchesUpAfterTheLogHasMovedOn) {
  Match match(LoadFromSource("tests/bench/games/rooms"));
  Auditor auditor(match);
  TestClient& client = match.Join({.before_frame = RandomPlay(1)});
  auditor.Watch(client);
  const uint32_t monster = FirstOf(match.room(), "monster").id;
  client.SetLoss(1);
  match.room().Remove(FirstOf(match.room(), "monster"));
  match.Run(3 * kHistorySteps);
  ASSERT_TRUE(client.Sees(monster)) << "the removal should have been lost";
  client.heard.clear();
  client.SetLoss(0);
  match.Run(2);
  EXPECT_FALSE(client.Sees(monster));
  EXPECT_TRUE(client.HeardOf(Type::kEvent, "hit").empty()) << "old events are not replayed";
  match.Run(200);
  EXPECT_GT(auditor.snapshots(), 90);
}

TEST(Snapshots, ReusedSlotsAndBriefLivesLeaveNoGhosts) {
  TestGame game{.settings = "view_range = [12, 12]"};
  game.kinds = {
      {"spark", "body = 'flying'\nstates.a.step = [{ do = 'remove', when = 'random < 0.3' }]"},
      {"player", "hp = 1\nstates.a.step = [{ do = 'shoot', kind = 'spark', speed = 100 }]"}};
  Match match(game.Load(), {.faults = {milliseconds(20), milliseconds(60), 0.2, 0.1}});
  Auditor auditor(match);
  TestClient& client = match.Join();
  auditor.Watch(client);
  match.Run(3600);
  std::set<uint32_t> ids;
  for (const auto& heard : client.HeardOf(Type::kAppeared, "spark"))
    EXPECT_TRUE(ids.insert(heard.entity).second);
  EXPECT_GT(ids.size(), 3500) << "even those that lived for one step are seen";
  EXPECT_LT(match.room().entities().size(), 160);
}

TEST(Snapshots, AThousandMoversStayInBudgetNearestFirstAndNoneStarves) {
  Match match(Gnats(1000).Load(), {.faults = {milliseconds(30), {}, 0.05}});
  TestClient& client = match.Join();
  match.Run(600);
  std::map<uint32_t, int> updates = CountUpdates(match, client, 600);
  EXPECT_LE(client.largest_datagram, 1200);
  EXPECT_GT(client.largest_datagram, 1100);
  for (uint32_t id = 1; id <= 1000; ++id) ASSERT_GT(updates[id], 0) << id;
  EXPECT_GT(updates[1], 4 * updates[1000]);
}

TEST(Snapshots, PacingAtTheEdgeOfViewGivesOneEntryAndWhatIsBeyondCostsNothing) {
  TestGame game{.settings = "view_range = [10, 10]"};
  game.kinds["pacer"] =
      "states.a.transitions = [{ to = 'a', after = '0.3s', restart = true }]\n"
      "states.a.enter = [{ do = 'dash', speed = 2, toward = 'back' }]";
  const auto watch = [&](const std::string& x) {
    game.objects = {R"({"type": "pacer", "y": 3, "x": )" + x + "}"};
    Match match(game.Load());
    TestClient& client = match.Join();
    client.bytes_down = 0;
    match.Run(600);
    return std::pair(client.HeardOf(Type::kAppeared, "pacer").size(), client.bytes_down);
  };
  EXPECT_EQ(watch("12.8").first, 1);
  EXPECT_EQ(watch("20").first, 0);
  EXPECT_LE(watch("20").second, 300 * 25 + 20) << "empty snapshots";
}

TEST(Snapshots, AParameterGoesToEveryoneOrOnlyToItsOwner) {
  TestGame game;
  game.kinds["player"] = R"(
    params = { fame = { value = 0, share = "everyone", ease = 10 }, gold = { type = "int", share = "owner" }, secret = 1 }
    [states.a])";
  Match match(game.Load());
  TestClient& owner = match.Join();
  TestClient& veteran = match.Join();
  match.CharacterOf(owner).Set("fame", 2.5);
  match.CharacterOf(owner).Set("gold", 70);
  TestClient& latecomer = match.Join();
  const uint32_t step = latecomer->replica().step();
  ASSERT_EQ(owner->catalog().kinds[0].values.size(), kBuiltInValues + 2);
  const auto values = [&](TestClient& client) {
    const RemoteEntity& it = *client.Sees(owner.id());
    return std::pair(it.ValueAt(kBuiltInValues, step), it.ValueAt(kBuiltInValues + 1, step));
  };
  const double fame = values(owner).first;
  EXPECT_NEAR(fame, match.CharacterOf(owner).Get("fame"), 1e-5);
  EXPECT_LT(fame, 2.4) << "it is still easing";
  EXPECT_EQ(values(owner), std::pair(fame, 70.0));
  EXPECT_EQ(values(veteran), std::pair(fame, 0.0));
  EXPECT_EQ(values(latecomer), std::pair(fame, 0.0));
}

}  // namespace
}  // namespace statecraft
