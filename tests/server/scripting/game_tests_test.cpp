#include "tests/server/scripting/scripted.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::HasSubstr;

TEST(GameTests, ThoseOfEachBundledGamePass) {
  const TempFolder home;
  for (const auto& game : std::filesystem::directory_iterator(SourceFolder() / "shared/games")) {
    Process tests({"statecraft-server", "test", game.path()}, home);
    EXPECT_EQ(tests.Wait(), 0) << tests.out() << tests.err();
    EXPECT_THAT(tests.out(), HasSubstr(" passed, 0 failed"));
  }
}

TEST(GameTests, AFailureGivesTheFileTheLineAndWhatWasFound) {
  const TempFolder home;
  TestGame game = Scripted(Acting("error('oops')"));
  game.files["tests/broken.lua"] = "\nreturn {";
  game.files["tests/rules.lua"] = R"(return {
    gold = function() expect(join("Ada").gold, 11) end,
    bag = function() expect(join("Ada", { bag = { "axe" } }).bag, {}) end,
    hp = function() expect(join("Ada").hp, "<", 5) end,
    waiting = function() wait_until(function() end, 0.5) end,
    script = function() press(join("Ada"), "jump") wait(1) end,
    button = function() press(join("Ada"), "jmp") end,
    sound = function() local ada = join("Ada") ada:announce{ text = "hi" } wait() expect(messages(ada), { "hi" }) end,
  })";
  game.WriteTo(home);
  Process tests({"statecraft-server", "test", home.path()}, home);
  EXPECT_EQ(tests.Wait(), 1);
  for (const char* line :
       {"tests/broken.lua:2: unexpected symbol", "tests/rules.lua:2: expected 11, but found 10",
        R"(tests/rules.lua:3: expected {}, but found ["axe"])",
        "tests/rules.lua:4: expected < 5, but found 100", "tests/rules.lua:5: waited 0.5 s",
        "tests/rules.lua:6: a script failed, at 'p.lua:2: oops'",
        "tests/rules.lua:7: unknown button 'jmp'", "ok     rules: sound", "1 passed, 7 failed"})
    EXPECT_THAT(tests.out(), HasSubstr(line));
}

TEST(GameTests, TypesListAGamesParametersWithTheActionsAndTheirKeys) {
  const TempFolder home;
  Process types({"statecraft-server", "types", "village"}, home);
  EXPECT_EQ(types.Wait(), 0);
  for (const char* line : {"---@field bag table\n", "---@field grounded boolean\n",
                           "---@field heal fun(self: Entity, keys: { amount?: any, radius?: any, "
                           "who?: any }?): boolean\n",
                           "wait_until = nil"})
    EXPECT_THAT(types.out(), HasSubstr(line));
}

TEST(Scripts, AServerLogsAFailureAndWatchesTheFiles) {
  const TempFolder home;
  Scripted("return { act = print,\non_spawn = function() error('oops') end }").WriteTo(home);
  const ServerProcess server({home.path(), "--watch", "--threads", "1"}, home);
  const Process first(server.HeadlessClient("Ada"), home);
  server.Await("a script in 'room-1': p.lua:2: oops");
  home.Write(
      "p.lua",
      "return { act = print, on_spawn = function(self) self:send('hello', { self.name }) end }");
  server.Await("reloaded");
  std::vector<std::string> joining = server.HeadlessClient("Bo");
  joining.insert(joining.end(), {"--room", "new"});
  const Process second(joining, home);
  second.Await(R"(message 'hello': ["Bo"])");
  EXPECT_THAT(first.err(), testing::Not(HasSubstr("hello")));
}

}  // namespace
}  // namespace statecraft
