#include <benchmark/benchmark.h>

#include "shared/base/format.h"
#include "shared/platform/files.h"
#include "tests/browser/browser.h"
#include "tests/support/eventually.h"

namespace statecraft {

namespace {

// Sums the time of all that the page runs: in frames, and in timers and messages.
constexpr const char* kStopwatch = R"(
    window.watch = { frames: 0, drawing: 0, other: 0 };
    const timed = (sum, run) => (...given) => {
      const began = performance.now();
      run(...given);
      watch[sum] += performance.now() - began;
    };
    const { requestAnimationFrame: frame, setInterval: interval } = window;
    const { addEventListener: listen } = WebSocket.prototype;
    window.requestAnimationFrame = (run) => frame(timed('drawing', (now) => (++watch.frames, run(now))));
    window.setInterval = (run, ms) => interval(timed('other', run), ms);
    WebSocket.prototype.addEventListener = function (name, run) { listen.call(this, name, timed('other', run)); };)";

// The bundled dungeon, with so many more skeletons wandering on the first screen.
void WriteCrowdedDungeon(const TempFolder& folder, int64_t count) {
  std::filesystem::copy(SourceFolder() / "shared/games/dungeon", folder.path(),
                        std::filesystem::copy_options::recursive);
  folder.Write("kinds/walker.toml", R"(sheet = "art/skeleton.json"
      body = "ghost"
      states.roam = { clip = "Walk", step = [{ do = "wander", speed = 0.5, radius = 1 }] })");
  nlohmann::json map = nlohmann::json::parse(ReadFile(folder.path() / "crypt.tmj", 1 << 24));
  nlohmann::json& objects = (*std::ranges::find_if(
      map["layers"], [](const nlohmann::json& it) { return it.contains("objects"); }))["objects"];
  const nlohmann::json start = *std::ranges::find_if(
      objects, [](const nlohmann::json& it) { return it.value("type", "") == "player"; });
  for (int64_t i = 0; i < count; ++i)
    objects.push_back({{"id", 10'000 + i},
                       {"type", "walker"},
                       {"point", true},
                       {"x", start["x"].get<int>() + i % 25 * 10},
                       {"y", start["y"].get<int>() + (i / 25 - 10) * 8}});
  folder.Write("crypt.tmj", map.dump());
}

// A frame's own script, and a sixtieth of what a second's timers and messages take. It needs ./dev
// web.
void WebPlayerFrame(benchmark::State& state) try {
  const TempFolder home;
  WriteCrowdedDungeon(home, state.range(0));
  const ServerProcess server({home.path(), "--web"}, home);
  Browser browser(home, {"--enable-unsafe-swiftshader", "--disable-gpu-compositing"});
  // It shows as much of the map as 1280 x 720 does, and leaves a machine with no GPU some time.
  browser.SetScreen(427, 240, false);
  browser.DevTools("Page.addScriptToEvaluateOnNewDocument", {{"source", kStopwatch}});
  browser.Open("http://" + server.address() + "/?name=Ada");
  Eventually("the crowd", [&] {
    return browser.Holds(
        Format("statecraft.entities().length > {} && watch.frames > 200", state.range(0)));
  });
  for ([[maybe_unused]] const auto iteration : state) {
    constexpr double kSeconds = 5;
    const std::map<std::string, double> watch =
        browser.Run(Format("watch = {{ frames: 0, drawing: 0, other: 0 }}; return new Promise(done "
                           "=> setTimeout(() => done(watch), {}))",
                           kSeconds * 1000));
    state.SetIterationTime(
        (watch.at("drawing") / watch.at("frames") + watch.at("other") / kSeconds / 60) / 1000);
    state.counters["frames_a_second"] = watch.at("frames") / kSeconds;
  }
  state.counters["sprites"] =
      browser.Run("return statecraft.draw(427, 240).sprites.length").get<double>();
  browser.Screenshot(Format("crowd-{}", state.range(0)));
} catch (const std::runtime_error& error) {
  state.SkipWithError(error.what());
}
BENCHMARK(WebPlayerFrame)
    ->Arg(50)
    ->Arg(500)
    ->UseManualTime()
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace

}  // namespace statecraft
