#include <gmock/gmock.h>

#include "proto/connection.pb.h"
#include "tests/support/match.h"
#include "tests/support/property.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::HasSubstr;
using Reason = Ending::Reason;

constexpr Route kStranger{.port = 60'000};

wire::Challenge ChallengeFor(Match& match, const std::vector<uint8_t>& hello, const Route& route) {
  const std::vector<uint8_t> answer = match.Inject(hello, route).at(0);
  EXPECT_LE(answer.size(), kSmallestHello);
  EXPECT_EQ(answer[0], static_cast<uint8_t>(PacketType::kChallenge));
  wire::Challenge challenge;
  EXPECT_TRUE(Parse(Bytes(answer).subspan(1), challenge));
  return challenge;
}

TEST(Handshake, KeepsNothingUntilTheAddressIsProvenAndSeatsNobodyUntilJoin) {
  Match match(RoomsOf(4));
  const std::string cookie = ChallengeFor(match, Hello(1), kStranger).cookie();
  ChallengeFor(match, Hello(1, cookie), {.port = 60'001});
  EXPECT_EQ(match.shard().NextDue(), Time::max()) << "there is no state to time out";

  const auto welcome = match.Inject(Hello(1, cookie), kStranger);
  EXPECT_EQ(welcome.at(0)[0], static_cast<uint8_t>(PacketType::kWelcome));
  EXPECT_EQ(match.Inject(Hello(1, cookie), kStranger), welcome) << "a repeat gets the same answer";
  EXPECT_EQ(match.occupancy().players, 0);
  match.Run(31 * 60);
  EXPECT_EQ(match.shard().NextDue(), Time::max());
  ChallengeFor(match, Hello(1, cookie), kStranger);
}

TEST(Handshake, HandshakesThatGoNoFurtherCannotShutOthersOut) {
  Match match(RoomsOf(4), {.host = {.admission = {.trusted = {AddressRange::Parse("::/64")}}}});
  for (size_t key = 0; key < ConnectionTable::kMostInLobby + 100; ++key) {
    const int number = static_cast<int>(key);
    match.Inject(Hello(1, ChallengeFor(match, Hello(1, "", number), kStranger).cookie(), number),
                 kStranger);
    // Eight are greeted in each of these, and the first is dropped after 600.
    if (key % 8 == 7) match.Run(1);
    match.Inject({}, kStranger);
  }
  match.Run(2);
  EXPECT_EQ(match.shard().connections().lobby_size(), ConnectionTable::kMostInLobby);
  EXPECT_TRUE(match.Join()->joined());
}

TEST(Handshake, AVersionMismatchNamesBothVersions) {
  Match match(RoomsOf(4));
  const wire::Challenge refusal = ChallengeFor(match, Hello(99), kStranger);
  EXPECT_EQ(refusal.version(), kProtocolVersion);
  EXPECT_EQ(refusal.cookie(), "");

  match.paused = true;
  TestClient& client = match.Connect();
  match.Run(1);
  wire::Challenge newer;
  newer.set_version(2);
  newer.set_hello_id(ReadId(client.last_sent));
  std::array<uint8_t, kLargestDatagram> buffer{};
  client->Receive(std::span(buffer).first(
                      WriteClear(PacketType::kChallenge, {}, newer.SerializeAsString(), buffer)),
                  match.now());
  EXPECT_EQ(client->ending()->message,
            "the server speaks protocol version 2, and this client version 1");
}

TEST(Handshake, AClientThatRefusesTheKeySendsNoJoin) {
  Match match(RoomsOf(4));
  TestClient& client =
      match.Connect({.check_key = [](const Key& /*key*/) { return "not that one"; }});
  match.Run(30);
  EXPECT_EQ(client->ending()->reason, Reason::kWrongKey);
  EXPECT_EQ(match.shard().counters().joins, 0);
}

TEST(Host, JunkAndDamagedPacketsAreDroppedAndCounted) {
  Match match(RoomsOf(4));
  TestClient& client = match.Join();
  uint64_t sent = 0;
  ForAllSeeds(2000, [&](Random& random) {
    std::vector<uint8_t> packet = client.last_sent;
    if (random.Chance(0.5)) {
      packet.resize(random.Next() % 1300);
      for (size_t i = random.Next() % 6; i < packet.size(); ++i) packet[i] = random.Next() | 0x80;
    } else if (random.Chance(0.8)) {
      packet[random.Next() % packet.size()] ^= 1U << random.Next() % 8;
    }
    EXPECT_TRUE(match.Inject(packet, random.Chance(0.5) ? client.route : kStranger).empty());
    ++sent;
  });
  EXPECT_EQ(match.shard().counters().dropped(), sent);
  match.Run(60);
  EXPECT_GE(client->replica().step() + 1, match.room().step());
}

TEST(Rooms, AreMadeAndRemovedOnDemand) {
  Match match(RoomsOf(2), {.workers = 2});
  TestClient& host = match.Join({.room = "Café"});
  std::vector<TestClient*> strangers = {&match.Join(), &match.Join(), &match.Join()};
  TestClient& guest = match.Join({.room = "CAFE\u0301"});
  EXPECT_EQ(guest->room(), "Café");
  EXPECT_TRUE(guest.Sees(host.id()));
  EXPECT_EQ((*strangers[1])->room(), "room-1");
  EXPECT_EQ((*strangers[2])->room(), "room-2");
  EXPECT_EQ(match.occupancy().rooms, 3);

  const uint32_t gone = host.id();
  host->Leave();
  (*strangers[0])->Leave();
  (*strangers[2])->Leave();
  match.Run(4);
  EXPECT_FALSE(guest.Sees(gone));
  EXPECT_EQ(match.occupancy().rooms, 2);
  EXPECT_EQ(match.Join()->room(), "room-1");
}

TEST(Rooms, TwoHundredRacingForAHundredSeatsAdmitExactlyAHundred) {
  Match match(RoomsOf(100), {.faults = {milliseconds(10), milliseconds(30), 0.1}, .workers = 2});
  std::vector<TestClient*> clients(200);
  for (TestClient*& client : clients) client = &match.Connect({.room = "final"});
  match.Run(360);
  int playing = 0;
  for (TestClient* client : clients) {
    if (const auto& ending = (*client)->ending()) {
      EXPECT_EQ(ending->message, "the room 'final' is full (100 of 100 players)");
    } else {
      playing += (*client)->replica().own() != nullptr ? 1 : 0;
    }
  }
  EXPECT_EQ(playing, 100);
}

TEST(Host, RefusesWithAReasonWhenFullOrGivenABadName) {
  Match match(RoomsOf(4), {.host = {.most_players = 1}});
  TestClient& sly = match.Connect({.name = "a\nINFO: forged"});
  TestClient& wordy = match.Connect({.room = std::string(5000, 'r')});
  match.Join();
  TestClient& late = match.Connect();
  match.Run(30);
  EXPECT_THAT(sly->ending()->message, HasSubstr("no control characters"));
  EXPECT_THAT(wordy->ending()->message, HasSubstr("at most 64 bytes"));
  EXPECT_EQ(late->ending()->reason, Reason::kFull);
  EXPECT_EQ(late->ending()->message, "the server is full (1 of 1 players)");
}

TEST(Host, TheSameSeedAndInputsGiveTheSameHashesOnOneWorkerAndOnTwo) {
  const auto game = LoadFromSource("shared/games/dungeon");
  const auto hashes = [&](size_t workers) {
    Match match(game, {.seed = 9, .workers = workers});
    // Few enough that all have their turns in the same step, and so get each input at the same one.
    const std::vector<std::string> rooms = {"a", "b", "c", "d"};
    for (size_t i = 0; i < 15; ++i) {
      match.Join({.room = rooms[i % rooms.size()], .before_frame = RandomPlay(i)});
      // A join takes a step more or less by when its room sends, so the next one starts on time.
      while ((match.now().time_since_epoch() / kStepDuration) % 20 != 0) match.Run(1);
    }
    EXPECT_EQ(match.shard(workers - 1).rooms().size() == rooms.size(), workers == 1);
    std::vector<uint64_t> all;
    match.on_step = [&] {
      for (const std::string& room : rooms) all.push_back(HashOf(match.room(room)));
    };
    match.Run(1200);
    return all;
  };
  EXPECT_TRUE(hashes(1) == hashes(2));
}

TEST(Host, AfterAPauseARoomMakesUpAQuarterOfASecondAtMostAndKeepsItsPace) {
  Match match(RoomsOf(4));
  match.Join();
  const uint32_t before = match.room().step();
  match.paused = true;
  match.Run(kStepsPerSecond);
  match.paused = false;
  match.Run(1);
  const uint32_t after = match.room().step();
  EXPECT_LE(after, before + kStepsPerSecond / 4 + 1);
  for (uint32_t second = 1; second <= 3; ++second) {
    match.Run(kStepsPerSecond);
    EXPECT_EQ(match.room().step(), after + second * kStepsPerSecond);
  }
}

TEST(Errors, AnExceptionFromAUsersActionClosesThatRoomAlone) {
  Registry registry = BuiltIns();
  registry.AddAction("explode", [](Arguments& /*args*/) {
    return [](Entity& /*self*/) { throw std::out_of_range("boom"); };
  });
  Match match(TestGame{
      .kinds = {{"player", "states.a.step = [{ do = 'explode', when = 'pressed(jump)' }]"}}}
                  .Load(registry));
  TestClient& culprit = match.Join({.room = "a"});
  TestClient& observer = match.Join({.room = "a"});
  TestClient& elsewhere = match.Join({.room = "b"});
  culprit->controls().Tap(0);
  match.Run(10);
  EXPECT_EQ(observer->ending()->message, "the room has closed on an error in the game");
  EXPECT_EQ(std::tuple(match.occupancy().rooms, match.shard().totals().room_errors),
            std::tuple(1, 1));
  EXPECT_GE(elsewhere->replica().step() + 2, match.room("b").step());
  EXPECT_EQ(match.Join({.room = "a"})->replica().entities().size(), 1);
}

}  // namespace
}  // namespace statecraft
