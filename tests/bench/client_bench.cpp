#include <benchmark/benchmark.h>

#include <thread>

#include "client/bindings/statecraft.h"
#include "client/core/scene.h"
#include "client/native/udp_client.h"
#include "tests/support/process.h"
#include "tests/support/test_game.h"

namespace statecraft {
namespace {

constexpr int kEntities = 1000;

// A real server with a crowd of wandering goblins, all in view.
class Crowd {
 public:
  Crowd() {
    TestGame game = BundledOn("platformer", {"P" + std::string(24, '.'), std::string(25, '#')});
    game.objects.assign(kEntities - 1, R"({"type": "goblin", "x": 18, "y": 1})");
    game.WriteTo(home_);
    server_.emplace(std::vector<std::string>{home_.path(), "--threads", "1"}, home_);
  }

  std::string address() const { return server_->address(); }
  const TempFolder& home() const { return home_; }

 private:
  TempFolder home_;
  std::optional<ServerProcess> server_;
};

// `frame` polls the socket, samples every pose and returns how many there were.
template <typename Frame>
void TimeFrames(benchmark::State& state, Frame frame) {
  // Until they have all arrived, and most are walking.
  for (int wait = 0; wait < 400; ++wait) {
    frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  for (auto _ : state) benchmark::DoNotOptimize(frame());
  state.counters["entities"] = static_cast<double>(frame());
}

void SamplePosesInCpp(benchmark::State& state) {
  const Crowd crowd;
  UdpClient udp(HostPort::Parse(crowd.address()), {});
  std::vector<EntityPose> poses;
  TimeFrames(state, [&] {
    udp.Poll();
    SampleScene(udp.client(), poses);
    return poses.size();
  });
}

void SamplePosesInC(benchmark::State& state) {
  const Crowd crowd;
  const std::string address = crowd.address();
  const sc_options options{.address = address.c_str(), .state_folder = crowd.home().path().c_str()};
  sc_client* client = sc_connect(&options);
  std::vector<sc_entity> entities(kEntities);
  TimeFrames(state, [&] {
    sc_poll(client);
    return sc_entities(client, entities.data(), kEntities);
  });
  sc_close(client);
}

BENCHMARK(SamplePosesInCpp)->Iterations(20'000)->Unit(benchmark::kMicrosecond);
BENCHMARK(SamplePosesInC)->Iterations(20'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace statecraft
