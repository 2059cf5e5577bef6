#include <benchmark/benchmark.h>

#include "shared/base/format.h"
#include "tests/browser/browser.h"
#include "tests/support/eventually.h"
#include "tests/support/test_game.h"

namespace statecraft {

namespace {

// Sums the time of all that the page runs: frames, timers and messages.
constexpr const char* kStopwatch = R"(
    window.watch = { ms: 0, frames: 0 };
    const timed = (run) => (...given) => {
      const began = performance.now();
      run(...given);
      watch.ms += performance.now() - began;
    };
    const { requestAnimationFrame: frame, setInterval: interval } = window;
    const { addEventListener: listen } = WebSocket.prototype;
    window.requestAnimationFrame = (run) => frame(timed((now) => (++watch.frames, run(now))));
    window.setInterval = (run, ms) => interval(timed(run), ms);
    WebSocket.prototype.addEventListener = function (name, run) { listen.call(this, name, timed(run)); };)";

// The dungeon's skeletons, all on screen and wandering. It needs ./dev web.
void WebPlayerFrame(benchmark::State& state) {
  constexpr int kWidth = 25;
  const int64_t count = state.range(0);
  TestGame game = BundledOn("dungeon", std::vector<std::string>(14, std::string(kWidth, '.')));
  game.rows[7][12] = 'P';
  game.kinds["walker"] =
      "sheet = 'art/skeleton.json'\nhp = 10\nsize = [0.6, 0.6]\n[states.roam]\nclip = 'Walk'\nstep "
      "= [{ do = 'wander', speed = 1, radius = 1 }]";
  for (int64_t i = 0; i < count; ++i)
    game.objects.push_back(Format(R"({{"type": "walker", "point": true, "x": {}, "y": {}}})",
                                  i % kWidth * 9 / 10 + 2, i / kWidth % 11 + 2));
  const TempFolder home;
  game.WriteTo(home);
  const ServerProcess server({home.path(), "--web"}, home);
  Browser browser(home, {"--enable-unsafe-swiftshader", "--disable-gpu-compositing"});
  browser.SetScreen(1280, 720, false);
  browser.DevTools("Page.addScriptToEvaluateOnNewDocument", {{"source", kStopwatch}});
  browser.Open("http://" + server.address() + "/?name=Ada");
  Eventually("the crowd", [&] {
    return browser.Holds(Format("statecraft.entities().length > {} && watch.frames > 200", count));
  });
  for ([[maybe_unused]] const auto iteration : state) {
    const nlohmann::json watch = browser.Run(
        "watch = { ms: 0, frames: 0 }; return new Promise(done => setTimeout(() => done(watch), "
        "5000))");
    state.SetIterationTime(watch["ms"].get<double>() / watch["frames"].get<double>() / 1000);
    state.counters["frames_a_second"] = watch["frames"].get<double>() / 5;
  }
  state.counters["sprites"] =
      browser.Run("return statecraft.draw(1280, 720).sprites.length").get<double>();
  browser.Screenshot(Format("crowd-{}", count));
}
BENCHMARK(WebPlayerFrame)
    ->Arg(50)
    ->Arg(500)
    ->UseManualTime()
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace

}  // namespace statecraft
