// The stopwatch shows only what the action `work` says that it has spent.

#include "server/admin/overload.h"

#include <gmock/gmock.h>

#include <semaphore>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

class Overloaded : public testing::Test {
 public:
  /// In each step, each player works for `micros`, and waits at the gate if `stuck`.
  void Start(int micros, const MatchOptions& options = {}, int seats = 4) {
    Registry registry = BuiltIns();
    registry.AddAction("work", [this](Arguments& /*args*/) {
      return [this](Entity& self) {
        Spend(FromSeconds(self.Get("micros") / 1e6));
        if (self.Get("stuck") == 0) return;
        self.Set("stuck", 0);
        gate.acquire();
      };
    });
    TestGame game{
        .settings = "maps = ['horde.tmj']\ncommands = { ping = {}, march = {} }\nroom_size = " +
                    std::to_string(seats),
        .kinds = {
            {"player", "params = { stuck = 0, pings = 0, micros = " + std::to_string(micros) + R"( }
                     states.a.step = [{ do = 'work' }, { do = 'move', speed = 5 }, { do = 'add', param = 'pings', when = 'command(ping)' },
                                      { do = 'travel', map = 'horde', when = 'command(march)' }])"},
            {"gnat", "body = 'fixed'\nstates.a = {}"}}};
    TestGame horde = game;
    horde.rows.assign(60, std::string(50, 'g') + "P");
    horde.rows.emplace_back(51, '#');
    game.files["horde.tmj"] = horde.Map();
    match.emplace(game.Load(registry), options);
  }

  TestClient& JoinWorking(const std::string& room, double micros) {
    TestClient& client = match->Join({.room = room});
    match->CharacterOf(client).Set("micros", micros);
    return client;
  }

  /// How many steps each client is told of in the next few seconds, as a share of all.
  std::vector<double> Pace(const std::vector<TestClient*>& clients) {
    constexpr int kSteps = 3 * kStepsPerSecond;
    std::vector<double> shares;
    shares.reserve(clients.size());
    for (TestClient* client : clients) shares.push_back((*client)->replica().step());
    match->Run(kSteps);
    for (size_t i = 0; i < clients.size(); ++i)
      shares[i] = ((*clients[i])->replica().step() - shares[i]) / kSteps;
    return shares;
  }

  std::counting_semaphore<> gate{0};
  std::optional<Match> match;
};

auto AboutAll() { return testing::DoubleNear(1, 0.025); }

TEST_F(Overloaded, RoomsThatTogetherOutgrowTheirWorkerLoseTheirOwnTimeAndAreNamed) {
  Start(20);
  std::vector<TestClient*> light;
  std::vector<TestClient*> heavy;
  for (int i = 0; i < 8; ++i) {
    light.push_back(&match->Join({.room = "light " + std::to_string(i)}));
    heavy.push_back(&match->Join({.room = "heavy " + std::to_string(i)}));
  }
  // Each is light enough for the worker, and together they want 1.7 of it.
  for (TestClient* client : heavy) match->CharacterOf(*client).Set("micros", 3500);
  match->Run(2 * kStepsPerSecond);
  EXPECT_THAT(Pace(light), testing::Each(AboutAll()));
  EXPECT_THAT(Pace(heavy), testing::Each(testing::DoubleNear(0.59, 0.04)));

  const Overload overload(match->server().directory);
  EXPECT_EQ(overload.slowed_count, 8);
  EXPECT_THAT(overload.slowed,
              testing::Each(testing::Field(&RoomListing::name, HasSubstr("heavy"))));
  EXPECT_THAT(
      overload.shortage,
      HasSubstr(
          "no processor time for more rooms, with 16 players in 16; the costliest is 'heavy"));
  EXPECT_GT(match->shard().totals().lost_turns, 0);

  for (TestClient* client : heavy) match->CharacterOf(*client).Set("micros", 0);
  match->Run(4 * kStepsPerSecond);
  EXPECT_EQ(Overload(match->server().directory).slowed_count, 0);
  EXPECT_TRUE(match->Join()->joined());
}

TEST_F(Overloaded, ARoomThatIsStuckInAStepHoldsUpNobodyAndLosesNothingThatItWasTold) {
  Start(0);
  TestClient& culprit = JoinWorking("", 50'000);
  TestClient& leaver = match->Join();
  TestClient& elsewhere = match->Join({.room = "elsewhere"});
  match->Run(10);
  match->CharacterOf(culprit).Set("stuck", 1);
  match->waits_for_helpers = false;
  match->Run(4);
  culprit->Command("ping");
  leaver->Command("ping");
  match->Run(4);
  leaver->Leave();
  TestClient& latecomer = match->Connect({.room = "room-1"});
  const uint32_t scene = culprit->scene();

  EXPECT_THAT(Pace({&elsewhere, &culprit}), testing::ElementsAre(AboutAll(), testing::Lt(0.02)));
  EXPECT_EQ(match->Join()->room(), "room-2") << "strangers are kept out of it";
  EXPECT_FALSE(culprit->reconnecting());

  gate.release();
  match->waits_for_helpers = true;
  match->Run(30);
  EXPECT_EQ(match->CharacterOf(culprit).Get("pings"), 1);
  EXPECT_EQ(match->room().present().size(), 2);
  EXPECT_TRUE(latecomer.Sees(culprit.id()));
  EXPECT_EQ(culprit->scene(), scene);
}

TEST_F(Overloaded, ARoomTakesTheSameStepsAsideAsOnItsWorker) {
  const auto course = [&](int micros) {
    Start(micros);
    TestClient& client = match->Join({.before_frame = [](Client& it, uint32_t frame) {
      it.controls().SetStick({frame % 90 < 50 ? 1.0F : -1.0F, 0});
    }});
    std::map<uint32_t, float> places;
    match->on_step = [&] { places[match->room().step()] = match->CharacterOf(client).body.feet.x; };
    match->Run(300);
    return places;
  };
  // The second overruns no step, and is over the worker's limit all the same.
  EXPECT_EQ(course(0), course(4100));
}

TEST_F(Overloaded, OfferedTwiceWhatItCanCarryAWorkerKeepsThoseThatItAdmitsAtFullPace) {
  // Each wants a hundredth of the worker.
  Start(167, {}, 1);
  std::vector<TestClient*> admitted(200);
  for (TestClient*& client : admitted) client = &match->Connect();
  match->Run(6 * kStepsPerSecond);
  std::erase_if(admitted, [](TestClient* client) {
    const std::optional<Ending>& ending = (*client)->ending();
    if (ending) {
      EXPECT_EQ(ending->message, "the server is full: it has no processor time for more players");
    }
    return ending.has_value();
  });
  EXPECT_NEAR(admitted.size(), 100 * Headroom::kRoomLine, 3);
  EXPECT_THAT(Pace(admitted), testing::Each(AboutAll()));
  EXPECT_EQ(match->shard().totals().lost_turns, 0);
  EXPECT_EQ(match->Count(Denial::kOverloaded), 200 - admitted.size());

  TestClient& late = match->Connect();
  match->Run(10);
  EXPECT_TRUE(late->ending()) << "once waiting has proved useless, the answer is quick";
  for (int i = 0; i < 10; ++i) (*admitted[i])->Leave();
  match->Run(2 * kStepsPerSecond);
  EXPECT_TRUE(match->Join()->joined());
}

TEST_F(Overloaded, NewRoomsAvoidTheWorkerOfAHeavyOneWhichShutsNobodyOut) {
  Start(10, {.workers = 2});
  JoinWorking("heavy", 100'000);
  match->Run(2 * kStepsPerSecond);
  for (int room = 0; room < 6; ++room) match->Join({.room = std::to_string(room)});
  EXPECT_EQ(match->shard(0).rooms().size(), 1);

  Start(10);
  for (const char* room : {"heavy", "heavier", "heaviest"}) JoinWorking(room, 100'000);
  match->Run(2 * kStepsPerSecond);
  EXPECT_TRUE(match->Join()->joined());
}

TEST_F(Overloaded, RoomsAreRefusedBeforeMemoryRunsOut) {
  constexpr uint64_t kMib = 1 << 20;
  Start(0);
  match->Join({.room = "den"});
  match->server().SetMemory(800 * kMib, 200 * kMib);
  TestClient& stranger = match->Connect();
  EXPECT_TRUE(match->Join({.room = "den"})->joined());
  match->Run(5 * kStepsPerSecond);
  EXPECT_EQ(stranger->ending()->message, "the server is full: it has no memory for more players");
  EXPECT_THAT(Overload(match->server().directory).shortage, HasSubstr("no memory"));
}

TEST_F(Overloaded, ARoomThatWouldGrowIntoTheLastOfMemoryIsClosedAlone) {
  constexpr uint64_t kMib = 1 << 20;
  Start(0);
  const std::array rooms = {&match->Join({.room = "first"}), &match->Join({.room = "second"}),
                            &match->Join({.room = "small"})};
  // There is room for one horde beside the reserve, and no measurement has seen it when the second
  // comes.
  match->server().SetMemory(20 * kMib, 20 * kMib);
  for (TestClient* client : {rooms[0], rooms[1]}) {
    (*client)->Command("march");
    match->Run(6);
  }
  match->Run(60);
  EXPECT_EQ(match->room("first").present().size(), 3001);
  EXPECT_THAT((*rooms[1])->ending()->message, HasSubstr("no memory for it"));

  match->server().SetMemory(39 * kMib, kMib);
  match->Run(4);
  match->server().SetMemory(39 * kMib, kMib);
  match->Run(4);
  EXPECT_THAT((*rooms[0])->ending()->message, HasSubstr("no memory for it"));
  EXPECT_FALSE((*rooms[2])->ending());
}

TEST_F(Overloaded, ALargeRoomIsReloadedAsideAndKeepsItsPlayers) {
  Start(0);
  TestClient& client = match->Join();
  client->Command("march");
  match->Run(30);
  const uint32_t scene = client->scene();
  match->server().Reload(std::make_shared<const GameVersion>(match->server().game_version()->game));
  match->Run(60);
  EXPECT_EQ(client->scene(), scene + 1);
  EXPECT_EQ(match->room().present().size(), 3001);
  EXPECT_THAT(Pace({&client}), testing::Each(AboutAll()));
}

}  // namespace
}  // namespace statecraft
