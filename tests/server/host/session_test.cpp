#include <gmock/gmock.h>

#include "proto/play.pb.h"
#include "tests/support/heap.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using Reason = Ending::Reason;

bool IsFresh(Match& match, TestClient& client) {
  return client->replica().step() + 12 >= match.room(client->room()).step();
}

TEST(Sessions, AfterAnOutageOfAnyLengthWithinTheGraceTheSameCharacterGoesOn) {
  Match match(TestGame().Load(), {.faults = {milliseconds(30)}, .workers = 2});
  TestClient& client = match.Join();
  TestClient& other = match.Join();
  const uint32_t id = client.id();
  for (const int seconds : {1, 5, 15, 55}) {
    client.SetLoss(1);
    match.Run(seconds * 60);
    EXPECT_EQ(client->reconnecting(), seconds > 3);
    client.SetLoss(0);
    if (seconds % 10 == 5) match.Readdress(client);
    match.Run(60);
    ASSERT_TRUE(IsFresh(match, client)) << seconds;
    EXPECT_FALSE(client->reconnecting());
    EXPECT_EQ(client.id(), id);
    EXPECT_EQ(match.occupancy().players, 2);
  }
  EXPECT_EQ(other.HeardOf(Happening::Type::kAppeared, "player").size(), 2);
}

TEST(Sessions, ANewConnectionTakesOverWhenTheOldOneIsNeverHeardAgain) {
  Match match(TestGame().Load(), {.workers = 2});
  TestClient& client = match.Join();
  const uint32_t id = client.id();
  client.passes = [](Bytes datagram) {
    return datagram[0] == static_cast<uint8_t>(PacketType::kHello);
  };
  match.Run(2 * 60 + 10);
  while (match.counters().resumes == 0) {
    // The welcome has arrived once a sealed packet follows a hello.
    if (client->figures().sent == 0) client.passes = nullptr;
    match.Run(1);
    ASSERT_FALSE(client->ending());
  }
  match.Run(30);
  EXPECT_EQ(client->scene(), 2);
  EXPECT_EQ(client.id(), id);
  EXPECT_EQ(match.occupancy().players, 1);
}

TEST(Sessions, BothEndsGiveUpAfterTheGraceTime) {
  Match match(TestGame().Load(), {.host = {.grace_seconds = 20}});
  TestClient& client = match.Join();
  client.SetLoss(1);
  match.Run(19 * 60);
  EXPECT_FALSE(client->ending());
  EXPECT_EQ(match.occupancy().players, 1);
  match.Run(4 * 60);
  EXPECT_EQ(client->ending()->message, "timed out: the server has been silent for 20 s");
  EXPECT_EQ(match.occupancy().rooms, 0);
  EXPECT_EQ(match.shard().NextDue(), Time::max());
}

TEST(Sessions, APlayerWhoStartsAgainGetsTheirCharacterAndHasOnlyOneSeat) {
  Match match(TestGame().Load(), {.workers = 2});
  const Key key = RandomKey();
  TestClient& crashed = match.Join({.name = "Ada", .room = "den", .player_key = key});
  TestClient& namesake = match.Join({.name = "Ada", .room = "den"});
  const uint32_t id = crashed.id();
  EXPECT_NE(namesake.id(), id);
  TestClient& again = match.Join({.player_key = key});
  EXPECT_EQ(again->room(), "den");
  EXPECT_EQ(again.id(), id);
  EXPECT_EQ(crashed->ending()->message, "this player has joined again from elsewhere");

  match.Join({.room = "attic", .player_key = key});
  match.Run(4);
  EXPECT_EQ(again->ending()->reason, Reason::kKicked);
  EXPECT_FALSE(namesake.Sees(id));
  EXPECT_EQ(match.occupancy().players, 2);
}

TEST(Sessions, APacketSentOnFromElsewhereRedirectsNothing) {
  Match match(TestGame().Load(), {.faults = {milliseconds(20)}});
  TestClient& client = match.Join();
  const Route thief{.remote = {9}, .port = 60'000};
  for (int step = 0; step < 120; ++step) {
    // Each copy arrives before the original.
    const std::vector<uint8_t> copy = client.last_sent;
    for (const std::vector<uint8_t>& answer : match.Inject(copy, thief))
      EXPECT_EQ(answer[0], static_cast<uint8_t>(PacketType::kPath));
    match.Run(1);
  }
  EXPECT_EQ(match.counters().address_changes, 0);
  EXPECT_TRUE(IsFresh(match, client));
}

TEST(Sessions, TamperedReplayedTruncatedAndCrossSessionPacketsChangeNothing) {
  const auto game = LoadFromSource("shared/games/platformer");
  const auto play = [&](bool meddled) {
    Match match(game);
    TestClient& victim = match.Join();
    TestClient& other = match.Join();
    Random random(1);
    std::vector<uint64_t> hashes;
    uint64_t sent = 0;
    for (int step = 0; step < 300; ++step) {
      victim->controls().SetStick({step % 50 < 30 ? 1.0F : -1.0F, 0});
      if (step % 20 == 0) other->controls().Tap(0);
      match.Run(1);
      hashes.push_back(HashOf(match.room()));
      if (!meddled) continue;
      std::array<std::vector<uint8_t>, 4> forged = {victim.last_sent, victim.last_sent,
                                                    victim.last_sent, other.last_sent};
      // Numbers that have not been used, so that each gets as far as being decrypted.
      for (size_t i = 1; i < forged.size(); ++i) forged[i][5] += 1 + i;
      forged[1][random.Next() % forged[1].size()] ^= 1U << random.Next() % 8;
      forged[2].resize(random.Next() % forged[2].size());
      std::copy_n(victim.last_sent.begin(), kAddressedBytes, forged[3].begin());
      for (const std::vector<uint8_t>& packet : forged) match.Inject(packet, victim.route);
      sent += forged.size();
    }
    EXPECT_EQ(match.counters().dropped(), sent);
    return hashes;
  };
  EXPECT_TRUE(play(true) == play(false));
}

TEST(Sessions, AHundredClientsThatNeverAcknowledgeLevelOffAndDisturbNobody) {
  TestGame game{.settings = "room_size = 128"};
  game.kinds = {
      {"spark", "body = 'flying'\nstates.a.step = [{ do = 'remove', when = 'random < 0.1' }]"},
      {"player", "states.a.step = [{ do = 'spawn', kind = 'spark', when = 'random < 0.002' }]"}};
  Match match(game.Load());
  TestClient& honest = match.Join();
  std::deque<RawClient> deaf;
  while (deaf.size() < 100) deaf.emplace_back(match).Join();
  const auto play = [&](int seconds) {
    for (int tick = 0; tick < 2 * seconds; ++tick) {
      for (RawClient& client : deaf) client.Send(PacketType::kPlay, wire::Input());
      for (int line = 0; line < 30; ++line)
        match.shard().rooms().front().Say("", std::string(100, 'a'));
      match.Run(30);
      EXPECT_TRUE(IsFresh(match, honest));
      honest.heard.clear();
    }
    return HeapBytes();
  };
  const size_t settled = play(20);
  EXPECT_LE(play(20), settled + settled / 20);
  EXPECT_EQ(match.occupancy().players, 101);
  EXPECT_GT(match.Count(Denial::kBacklog), 0);
}

TEST(Sessions, PlayCrossesTheWrapsOfPacketNumbersAndAnEntityIdleAllThatTimeStillUpdates) {
  Match match(
      TestGame{.rows = {"P...r", "#####"}, .kinds = {{"rock", "hp = 9\n[states.a]"}}}.Load());
  TestClient& client = match.Join();
  match.Run(2 * 65'536 + 1000);
  Entity& rock = FirstOf(match.room(), "rock");
  rock.hp = 3;
  match.Run(4);
  EXPECT_GT(client->figures().sent, 65'536);
  EXPECT_EQ(client.Sees(rock.id)->HpAt(client->replica().step()), 3);
  EXPECT_EQ(client->scene(), 1);
}

}  // namespace
}  // namespace statecraft
