#include "server/game_tests/run_tests.h"

#include "server/game_tests/test_stage.h"
#include "server/lua/functions.h"
#include "server/lua/script_files.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data_file/data_file.h"

namespace statecraft {

namespace {

constexpr int64_t kWorkPerTest = 1000 * Sandbox::kWorkPerCall;

std::optional<ScriptFailure> RunOne(const std::shared_ptr<const Game>& game, ScriptFiles& files,
                                    const ScriptFunction& test, uint64_t seed) {
  TestStage stage(game, RoomSeed(seed, "room-1"));
  Sandbox sandbox(files.finder(), game->scripts->data);
  return sandbox.Run(kWorkPerTest, [&](lua_State* lua) {
    stage.Open(lua);
    PushFunction(lua, test);
    lua_call(lua, 0, 0);
    stage.Settle(lua);
  });
}

}  // namespace

bool RunGameTests(const std::shared_ptr<const Game>& game, const std::filesystem::path& folder,
                  const GameTestOptions& options) {
  Problems problems;
  ScriptFiles files(folder, problems);
  int passed = 0;
  int failed = 0;
  const auto report = [&](const ScriptFailure& failure, const ScriptFunction& test) {
    const Place place = files.PlaceOf(failure, files.PlaceOf({test.file, test.line}, {}));
    Print("FAILED {}\n{}: {}\n", Printable(test.name), place.ToString(), failure.message);
    ++failed;
  };
  const auto paths = ListFiles(folder / "tests", ".lua",
                               problems.StartOf((folder / "game.toml").string()), problems);
  problems.ThrowIfAny();
  for (const auto& [name, path] : paths) {
    const std::string file = "tests/" + path.filename().string();
    std::vector<ScriptFunction> tests;
    Sandbox lister(files.finder(), game->scripts->data);
    if (const std::optional<ScriptFailure> failure = ListFunctions(lister, file, tests))
      report(*failure, {file, 1, file});
    for (const ScriptFunction& test : tests) {
      const std::string title = Format("{}: {}", path.stem().string(), test.name);
      if (!Fold(title).contains(Fold(options.filter))) continue;
      if (const std::optional<ScriptFailure> failure = RunOne(game, files, test, options.seed)) {
        report(*failure, {test.file, test.line, title});
      } else {
        Print("ok     {}\n", Printable(title));
        ++passed;
      }
    }
  }
  if (passed + failed == 0) {
    Print("{} has no tests{}\n", (folder / "tests").string(),
          options.filter.empty() ? "" : " that match");
    return false;
  }
  Print("{} passed, {} failed\n", passed, failed);
  return failed == 0;
}

}  // namespace statecraft
