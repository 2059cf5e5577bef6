#include "server/recording/recording.h"

#include <gmock/gmock.h>

#include <csignal>

#include "client/core/scene.h"
#include "client/native/udp_client.h"
#include "server/host/host.h"
#include "server/recording/verify.h"
#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/match.h"
#include "tests/support/process.h"
#include "tests/support/property.h"
#include "tests/support/served.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;
using testing::HasSubstr;
using Fault = ChunkReader::Fault;

fs::path OnlyFileIn(const fs::path& folder) { return fs::directory_iterator(folder)->path(); }

// A match of `siege` with churn, outages and a reload halfway.
class Recorded : public testing::Test {
 public:
  void Record(int seconds) {
    fs::copy(SourceFolder() / "shared/games/siege", game, fs::copy_options::recursive);
    RecordingWriter recording_writer(
        home.path() / "matches",
        [](const fs::path& /*file*/, const std::string& why) { ADD_FAILURE() << why; });
    Match match(VersionOf(game), {.faults = {milliseconds(30), milliseconds(30), 0.1}});
    match.server().recording_writer = &recording_writer;
    match.Join({.spectate = true});
    match.on_step = [&] {
      for (const uint32_t slot : match.room().present()) {
        const Entity& it = match.room().entities()[slot];
        truth[match.room().step()][it.id] = {StateName(it), it.body.feet.x};
      }
      maps.insert(match.room().map().name);
    };
    std::deque<TestClient*> players;
    for (int second = 0; second < seconds; ++second) {
      if (players.size() < 3) {
        const auto fight = [play = RandomPlay(second)](Client& client, uint32_t frame) {
          play(client, frame);
          if (frame % 20 == 0) client.controls().Tap(0);
        };
        players.push_back(&match.Connect({.before_frame = fight}));
      }
      players.back()->SetLoss(second % 23 > 19 ? 1 : 0.1);
      if (second % 23 == 15) {
        (*players.front())->Leave();
        players.pop_front();
      }
      if (second == seconds / 2) {
        std::string text = ReadFile(game / "kinds/skeleton.toml", 9999);
        WriteFile(game / "kinds/skeleton.toml", text.replace(text.find("2.8"), 3, "1.5"));
        match.server().Reload(VersionOf(game));
      }
      match.Run(60);
    }
    steps = match.room().step();
    match.shard().Stop(match.now());
    fs::remove_all(game);
  }
  // Those who came while the first room was locked are in others.
  fs::path file() const {
    for (const fs::directory_entry& it : fs::directory_iterator(home.path() / "matches")) {
      if (it.path().filename().string().contains("-room-1-")) return it.path();
    }
    throw std::runtime_error("the first room has no recording");
  }

  TempFolder home;
  fs::path game = home.path() / "siege";
  uint32_t steps = 0;
  std::set<std::string> maps;
  /// By step and id: the state, and x.
  std::map<uint32_t, std::map<uint32_t, std::pair<std::string, float>>> truth;
};

TEST_F(Recorded, FiveMinutesWithChurnAndAReloadVerifyWithoutTheGamesFolder) {
  Record(300);
  EXPECT_EQ(maps.size(), 2);
  const Verification outcome = Verify(file(), BuiltIns());
  EXPECT_EQ(std::tuple(outcome.steps, outcome.differs, outcome.fault),
            std::tuple(steps, false, Fault::kNone));
}

TEST_F(Recorded, AFileCutAnywhereVerifiesAsFarAsItGoesAndDamageIsNamed) {
  Record(20);
  const std::string whole = ReadFile(file(), 1 << 24);
  ForAllSeeds(12, [&](Random& random) {
    const size_t size = whole.size() - 1 - random.Next() % 6000;
    const Verification outcome = Verify(home.Write("cut", whole.substr(0, size)), BuiltIns());
    EXPECT_FALSE(outcome.differs);
    EXPECT_NE(outcome.fault, Fault::kDamaged);
    EXPECT_GT(outcome.steps, 0);
  });
  EXPECT_GE(Verify(home.Write("cut", whole.substr(0, whole.size() - 1)), BuiltIns()).steps + 62,
            steps);
  std::string damaged = whole;
  damaged[whole.size() - 9] ^= 1;
  EXPECT_EQ(Verify(home.Write("damaged", damaged), BuiltIns()).fault, Fault::kDamaged);
  EXPECT_THAT([&] { Verify(home.Write("newer", "statecraft-recording 3\n"), BuiltIns()); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("newer server")));
}

TEST_F(Recorded, TheViewerIsShownWhatHappenedWithPauseSpeedAndSeek) {
  Record(120);
  const ServerProcess server({"replay", file()}, home);
  int compared = 0;
  const auto compare = [&](Client& it, Time /*arrived*/) {
    const uint32_t step = it.replica().step();
    if (step < truth.begin()->first) return;
    size_t present = 0;
    for (const auto& [slot, entity] : it.replica().entities()) {
      if (entity.gone_step != 0) continue;
      ++present;
      const auto& [state, x] = truth.at(step).at(entity.id);
      EXPECT_EQ(LayerAt(entity, 0, step).state->name, state);
      EXPECT_NEAR(entity.FeetAt(step)[0], x, 1.0 / 64);
    }
    EXPECT_EQ(present, truth.at(step).size());
    ++compared;
  };
  UdpClient udp(HostPort::Parse(server.address()),
                {.asset_cache = home.path() / "cache", .on_snapshot = compare});
  Client& client = udp.client();
  const auto until = [&](const std::string& what, const std::function<bool()>& done) {
    Eventually(what, [&] {
      udp.Poll(milliseconds(4));
      return client.playhead() && done();
    });
  };
  until("the start", [&] { return client.replica().step() > 10; });
  client.Command("pause");
  client.Command("seek", "33");
  until("the seek", [&] { return client.replica().step() + 2 > 33 * 60; });
  until("the picture", [&] { return client.clocks().others() == client.replica().step(); });
  EXPECT_LE(client.replica().step(), 33 * 60);
  std::vector<EntityPose> poses;
  SampleScene(client, poses);
  EXPECT_EQ(
      std::ranges::count(poses, client.focus(), [](const EntityPose& it) { return it.entity->id; }),
      1);

  client.set_inspecting(true);
  until("a round trip", [&] { return client.figures().round_trip > Duration::zero(); });

  client.Command("speed", "8");
  client.Command("play");
  until("the end", [&] {
    return client.replica().step() == client.playhead()->last_step && client.playhead()->speed == 0;
  });
  EXPECT_GE(client.scene(), 3) << "the reload is a scene of its own";
  EXPECT_GT(compared, 80 * 30);
  client.Command("seek", "1");
  until("the way back",
        [&] { return client.replica().step() > 0 && client.replica().step() <= 60; });
}

TEST(Recordings, ABuildWhoseSimulationDiffersNamesTheFirstStep) {
  const auto with_drift_from = [](uint32_t step) {
    Registry registry = BuiltIns();
    registry.AddAction("drift", [step](Arguments& /*args*/) {
      return [step](Entity& self) { self.Drive({self.step() >= step ? 1e-4F : 0, 0}); };
    });
    return registry;
  };
  const TempFolder home;
  TestGame{.kinds = {{"player", "states.a.step = [{ do = 'drift' }]"}}}.WriteTo(home);
  {
    RecordingWriter recording_writer(home.path() / "matches", nullptr);
    Match match(VersionOf(home.path(), with_drift_from(9999)));
    match.server().recording_writer = &recording_writer;
    match.Join();
    match.Run(200);
  }
  const Verification outcome = Verify(OnlyFileIn(home.path() / "matches"), with_drift_from(137));
  EXPECT_EQ(std::tuple(outcome.differs, outcome.steps), std::tuple(true, 136));
}

TEST(Recordings, OneThatAKillCutsShortVerifies) {
  const TempFolder home;
  ServerProcess server({"dungeon", "--record", home.path() / "matches"}, home);
  const Process load({"statecraft-load", server.address(), "--players", "8", "--room", "../a b",
                      "--scenario", "churn"},
                     home);
  const Http admin{server.admin_port()};
  Eventually("play", [&] { return admin.Get("/api/status").json()["steps"] > 240; });
  server.Signal(SIGKILL);
  server.Join();
  Process verify({"statecraft-server", "replay", OnlyFileIn(home.path() / "matches"), "--verify"},
                 home);
  EXPECT_EQ(verify.Wait(), 0) << verify.err();
  EXPECT_GE(std::stoi(verify.out()), 60) << verify.out();
}

TEST(Recordings, TheEndOfTheDiskIsLeftForSavesAndTheGameIsHostedAllTheSame) {
  const TempFolder home;
  const TempFolder matches;
  TestGame().WriteTo(home);
  std::string reason;
  {
    RecordingWriter recording_writer(
        matches.path(), [&](const fs::path& /*file*/, const std::string& why) { reason = why; },
        2 * fs::space(home.path()).capacity);
    Match match(VersionOf(home.path()));
    match.server().recording_writer = &recording_writer;
    EXPECT_TRUE(match.Join()->joined());
  }
  EXPECT_THAT(reason, HasSubstr("kept for saves"));
  EXPECT_TRUE(fs::is_empty(matches.path()));
}

TEST(Recordings, ShareLargeArtAndFilesAndCanBePackedToStandAlone) {
  constexpr size_t kArt = 900'000;
  const TempFolder home;
  TestGame{
      .kinds = {{"player", "sheet = 'big.json'\nstates.a = {}\n#" + std::string(kArt, 'x')}},
      .files = {{"big.png", FakePng(kArt)},
                {"big.json", R"({"frames": [{"duration": 1}], "meta": {"image": "big.png"}})"}}}
      .WriteTo(home);
  const fs::path matches = home.path() / "matches";
  {
    RecordingWriter recording_writer(matches, nullptr);
    Match match(VersionOf(home.path()));
    match.server().recording_writer = &recording_writer;
    for (int visit = 0; visit < 10; ++visit) match.Join({.room = std::to_string(visit)});
    match.Run(70);
  }
  uintmax_t written = 0;
  fs::path file;
  for (const fs::directory_entry& it : fs::recursive_directory_iterator(matches)) {
    if (it.is_regular_file()) written += it.file_size();
    if (it.path().extension() == ".recording") file = it;
  }
  EXPECT_NEAR(written, 2 * kArt, kArt / 10.0);
  EXPECT_GT(Verify(file, BuiltIns()).steps, 60);

  const fs::path copy = home.path() / "copy";
  ASSERT_EQ(Process({"statecraft-server", "replay", file, "--pack", copy}, home).Wait(), 0);
  remove_all(matches / "shared");
  EXPECT_THAT([&] { Recording{file}; },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("replay --pack")));
  EXPECT_GT(Recording(copy).index()[0].package->assets.back()->size(), kArt);
  EXPECT_GT(Verify(copy, BuiltIns()).steps, 60);
}

TEST(Recordings, AFullDiskStopsTheRecordingAndNotTheGame) {
  const TempFolder home;
  // The limit on a file's size fails a write as a full disk does.
  Process server({"prlimit", "--fsize=20000", ProgramFolder() / "statecraft-server", "--bind",
                  "127.0.0.1", "--port", "0", "--record", home.path() / "matches"},
                 home);
  Process client({"statecraft-client", "127.0.0.1:" + server.Await("on UDP port "), "--headless",
                  "--seconds", "2"},
                 home);
  server.Await("has stopped:");
  EXPECT_EQ(client.Wait(), 0);
  EXPECT_THAT(Http{server.Await("http://127.0.0.1:")}.Get("/metrics").body,
              HasSubstr("statecraft_recording_failures_total 1"));
}

}  // namespace
}  // namespace statecraft
