#include "server/fleet/agones.h"

#include <gmock/gmock.h>
#include <httplib.h>

#include <atomic>
#include <csignal>
#include <deque>

#include "shared/platform/files.h"
#include "tests/support/eventually.h"
#include "tests/support/redis_process.h"

namespace statecraft {
namespace {

using nlohmann::json;

// Stands in for the sidecar, by the SDK's published REST interface.
class Sidecar {
 public:
  explicit Sidecar(const std::string& port) {
    const auto route = [this](const std::string& next_state) {
      return [this, next_state](const httplib::Request& request, httplib::Response& response) {
        EXPECT_EQ(request.get_header_value("Content-Type"), "application/json");
        EXPECT_EQ(request.body, "{}");
        const std::scoped_lock lock(mutex_);
        // The first of each is accepted and lost, as the real one's can be.
        if (++calls_[request.path] > 1 || next_state == "Shutdown")
          state_ = next_state.empty() ? state_ : next_state;
        response.set_content("{}", "application/json");
      };
    };
    http_.Post("/ready", route("Ready"))
        .Post("/allocate", route("Allocated"))
        .Post("/shutdown", route("Shutdown"))
        .Post("/health", route(""));
    http_.Get("/gameserver",
              [this](const httplib::Request& /*request*/, httplib::Response& response) {
                const std::scoped_lock lock(mutex_);
                ++calls_["/gameserver"];
                const json ports = {{{"name", "admin"}, {"port", 7001}},
                                    {{"name", "default"}, {"port", 7777}}};
                const json addresses = {{{"type", "InternalIP"}, {"address", "127.0.0.6"}},
                                        {{"type", "ExternalIP"}, {"address", "127.0.0.7"}}};
                const json labels = {{retired ? Agones::kRetireLabel : "agones.dev/fleet", "true"}};
                response.set_content(json{{"object_meta", {{"name", "local"}, {"labels", labels}}},
                                          {"status",
                                           {{"state", state_},
                                            {"address", "localhost"},
                                            {"addresses", addresses},
                                            {"ports", ports}}}}
                                         .dump(),
                                     "application/json");
              });
    http_.Patch("/v1beta1/counters/players", [this](const httplib::Request& request,
                                                    httplib::Response& response) {
      // A 64-bit number is a string.
      capacity = std::stoi(json::parse(request.body).at("capacity").get<std::string>());
      players = std::stoi(json::parse(request.body).at("count").get<std::string>());
      response.set_content(
          json{{"name", "players"}, {"count", std::to_string(players)}, {"capacity", "4096"}}
              .dump(),
          "application/json");
    });
    http_.bind_to_port("127.0.0.1", std::stoi(port));
    thread_ = std::thread([this] { http_.listen_after_bind(); });
    Eventually("the sidecar", [this] { return http_.is_running(); });
  }
  ~Sidecar() {
    http_.stop();
    thread_.join();
  }
  Sidecar(const Sidecar&) = delete;
  Sidecar& operator=(const Sidecar&) = delete;

  void AwaitState(const std::string& state) {
    Eventually(state, [&] {
      const std::scoped_lock lock(mutex_);
      return state_ == state;
    });
  }
  int calls(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    return calls_[path];
  }
  void AwaitRounds(int rounds) {
    Eventually("rounds", [this, goal = calls("/gameserver") + rounds] {
      return calls("/gameserver") >= goal;
    });
  }

  std::atomic<int> players = -1;
  std::atomic<int> capacity = -1;
  std::atomic<bool> retired = false;

 private:
  std::mutex mutex_;
  std::string state_ = "Scheduled";
  std::map<std::string, int> calls_;
  httplib::Server http_;
  std::thread thread_;
};

TEST(Agones, AServerWhoseSidecarStartsLateIsReadyAllocatedCountedAndShutDown) {
  const TempFolder home;
  const RedisProcess redis;
  const std::string port = FreePort();
  ServerProcess server({"--drain-seconds", "0", "--redis", redis.url()}, home,
                       {"AGONES_SDK_HTTP_PORT=" + port});
  server.Await("gives no state yet");
  Sidecar sidecar(port);
  sidecar.AwaitState("Ready");
  EXPECT_EQ(server.Await("the fleet sends players to "), "127.0.0.7:7777;");
  const Process client({"statecraft-client", server.address(), "--headless"}, home);
  sidecar.AwaitState("Allocated");
  EXPECT_EQ(sidecar.players, 1);
  EXPECT_EQ(sidecar.capacity, 4096);
  EXPECT_GE(sidecar.calls("/health"), 2);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
  sidecar.AwaitState("Shutdown");
}

TEST(Agones, AllocatedServersAreFilledFirstAndALabelRetiresOne) {
  const RedisProcess redis;
  struct Pod {
    explicit Pod(const std::string& url)
        : server({"--drain-seconds", "1", "--redis", url, "--public-address", "127.0.0.1"}, home,
                 {"AGONES_SDK_HTTP_PORT=" + port}) {}
    int players() const { return admin.Get("/api/status").json()["players"]; }
    TempFolder home;
    std::string port = FreePort();
    Sidecar sidecar{port};
    ServerProcess server;
    Http admin{server.admin_port()};
  };
  std::array pods = {Pod(redis.url()), Pod(redis.url())};
  Eventually("the fleet", [&] { return pods[0].admin.Get("/api/fleet").json().size() == 2; });
  std::deque<Process> clients;
  for (int room = 0; room < 4; ++room) {
    clients
        .emplace_back(std::vector<std::string>{"statecraft-client", pods[room % 2].server.address(),
                                               "--headless", "--name", std::to_string(room),
                                               "--room", std::to_string(room)},
                      pods[0].home)
        .Await("joined the room");
  }
  ASSERT_EQ(pods[0].players() * pods[1].players(), 0);

  const size_t full = pods[0].players() == 4 ? 0 : 1;
  pods[full].sidecar.retired = true;
  EXPECT_EQ(pods[full].server.Wait(), 0);
  pods[full].sidecar.AwaitState("Shutdown");
}

TEST(Agones, TheSampleFleetAsksForWhatTheServerNeeds) {
  const std::string fleet = ReadFile(SourceFolder() / "server/deploy/agones-fleet.yaml", 9999);
  for (const char* words : {Agones::kRetireLabel, "enableServiceLinks: false", "safe: Always"})
    EXPECT_TRUE(fleet.contains(words)) << words;
  const TempFolder home;
  Process server({"statecraft-server", "--bind", "127.0.0.1", "--port", "0"}, home,
                 {"STATECRAFT_ADMIN_PORT=tcp://10.0.0.1:7351"});
  EXPECT_NE(server.Await("hosting "), "") << "a Service's link is no setting";
}

TEST(Agones, HealthStopsWithTheStepsAndAnEmptiedServerIsReadyAgain) {
  const std::string port = FreePort();
  Sidecar sidecar(port);
  std::atomic<bool> healthy = true;
  std::atomic<uint32_t> players = 3;
  const Agones agones(std::stoi(port),
                      {[&] { return healthy.load(); }, [&] { return Agones::Count{players, 10}; },
                       [](const HostPort& /*address*/) {}},
                      std::chrono::milliseconds(2));
  sidecar.AwaitState("Allocated");
  healthy = false;
  sidecar.AwaitRounds(2);
  const int pings = sidecar.calls("/health");
  sidecar.AwaitRounds(5);
  EXPECT_EQ(sidecar.calls("/health"), pings);

  healthy = true;
  players = 0;
  sidecar.AwaitState("Ready");
  EXPECT_EQ(sidecar.players, 0);
  EXPECT_GT(sidecar.calls("/health"), pings);
}

}  // namespace
}  // namespace statecraft
