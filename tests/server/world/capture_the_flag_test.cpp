// The capture-the-flag of docs/matches.md.
#include <gmock/gmock.h>

#include "shared/platform/files.h"
#include "tests/support/arena.h"
#include "tests/support/process.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Red starts at x = 2.5, and blue at 30.5.
TestGame Pitch() {
  const std::string page = ReadFile(SourceFolder() / "docs/matches.md", 1 << 20);
  const size_t start = page.find("# kinds/flag.toml");
  const auto object = [](const std::string& type, const std::string& x, const std::string& team) {
    return R"({"point": true, "y": 1, "type": ")" + type + R"(", "x": )" + x +
           R"(, "properties": [{"name": "team", "type": "string", "value": ")" + team + R"("}]})";
  };
  return {.settings = "teams = ['red', 'blue']\nplayer_teams = ['red', 'blue']",
          .rows = {std::string(40, '.'), std::string(40, '#')},
          .kinds = {{"flag", page.substr(start, page.find("```", start) - start)},
                    {"base", "body = 'fixed'\n[states.idle]"},
                    {"player", "hp = 9\nstates.a.step = [{ do = 'move', speed = 10 }]"}},
          .objects = {object("player", "2.5", "red"), object("player", "30.5", "blue"),
                      object("base", "2.5", "red"), object("base", "20", "blue"),
                      object("flag", "20", "blue")}};
}

TEST(Flags, OneIsCarriedDroppedAndGoesHome) {
  Arena arena(Pitch());
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntilState("flag", "carried"), 0);
  arena.Step(60);
  EXPECT_EQ(StateName(arena["flag"]), "carried") << "its own base is no goal";
  EXPECT_NEAR(arena["flag"].body.feet.x, arena.player().body.feet.x - 0.5, 0.01);
  arena.player().hp = 0;
  arena.Step(60);
  EXPECT_EQ(StateName(arena["flag"]), "lying");
  EXPECT_NEAR(arena["flag"].body.feet.x, 29, 1);
  arena.Step(600);
  EXPECT_EQ(arena["flag"].body.feet.x, 20);
}

TEST(Flags, OneThatIsCarriedIntoAPitGoesHome) {
  TestGame game = Pitch();
  game.rows[1].replace(23, 7, ".......");
  Arena arena(game);
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntil([&] { return arena.player().dead(); }), 0);
  arena.Step(10);
  EXPECT_EQ(arena["flag"].body.feet.x, 20);
}

TEST(Flags, TwoScriptsPlayAgainstEachOther) {
  const TempFolder home;
  Pitch().WriteTo(home);
  const std::string run = home.Write("run", "0 hold right\n2 release right\n2 hold left");
  Process simulate({"statecraft-server", "simulate", "--script", run, "--script",
                    home.Write("defend", "0 hold left"), home.path()},
                   home);
  ASSERT_EQ(simulate.Wait(), 0) << simulate.err();
  EXPECT_THAT(simulate.out(), HasSubstr(R"("team":"blue","name":"player2")"));
  EXPECT_THAT(simulate.err(), HasSubstr("player1 scores for red"));
  EXPECT_THAT(simulate.err(), Not(HasSubstr("player2")));
}

TEST(Flags, EachMistakeIsNamedOnce) {
  const auto check = [](const std::string& kind, const std::string& text) {
    return TestGame{.kinds = {{kind, text}}}.Check();
  };
  EXPECT_THAT(check("room", "states.a.step = [{ do = 'travel' }]"),
              ElementsAre(HasSubstr("give 'travel' a map")));
  EXPECT_THAT(
      check("player", "states.a.step = [{ do = 'heal', amount = 1, who = 'flag', radius = 2 }]"),
      ElementsAre(HasSubstr("unknown who 'flag'")));
  EXPECT_THAT(check("player", "states.a.step = [{ do = 'ride', who = 'allies' }]"),
              ElementsAre(HasSubstr("owner")));
  EXPECT_THAT(check("player", "body = 'fixed'\nstates.a.step = [{ do = 'patrol', speed = 1 }]"),
              ElementsAre(HasSubstr("never moves")));
}

}  // namespace
}  // namespace statecraft
