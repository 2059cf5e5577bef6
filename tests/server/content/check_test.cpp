#include <gmock/gmock.h>

#include "shared/platform/files.h"
#include "tests/support/arena.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> Check(const std::string& kind) {
  return TestGame{.kinds = {{"ogre", kind}}}.Check();
}

TEST(Check, ReportsEveryMisspellingInOnePassWithTheNearestName) {
  EXPECT_THAT(
      Check(R"toml(sise = [1, 1]
params = { chase_range = 5 }
clips = { Walk = "1s" }
[states.idle]
clip = "Wlak"
enter = [{ do = "stpo" }]
step = [{ do = "patrol", speed = 1, sped = 2 }]
transitions = [
  { to = "chace", when = "hp < 1" },
  { to = "chase", when = "target_distance < chase_rnage" },
  { to = "chase", when = "pressed(jmp)" },
]
[states.chase]
lop = false)toml"),
      ElementsAre("kinds/ogre.toml:1: unknown key 'sise'; did you mean 'size'?",
                  "kinds/ogre.toml:5: unknown clip 'Wlak'; did you mean 'Walk'?",
                  "kinds/ogre.toml:6: unknown action 'stpo'; did you mean 'stop'?",
                  "kinds/ogre.toml:7: unknown key 'sped'; did you mean 'speed'?",
                  "kinds/ogre.toml:9: unknown state 'chace'; did you mean 'chase'?",
                  testing::EndsWith("unknown name 'chase_rnage'; did you mean 'chase_range'?"),
                  testing::EndsWith("unknown button 'jmp'; did you mean 'jump'?"),
                  "kinds/ogre.toml:14: unknown key 'lop'; did you mean 'loop'?"));
}

TEST(Check, NamesTheCauseOfEachMistake) {
  const auto when = [](const std::string& text) {
    return "[states.b]\nexternal = true\n[states.a]\ntransitions = [{ to = 'b', when = '" + text +
           "' }]";
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {when("hp"), "this gives a number where true or false is needed"},
      {when("grounded + 1 > 2"), "'+' takes a number, not true or false"},
      {when("hp and grounded"), "'and' takes true or false, not a number"},
      {when("hp = 0"), "write '==' to compare"},
      {when("HP < 30%"), "write 30% * max_hp"},
      {when("hp / 0 > 1"), "divides by zero"},
      {when("(hp > 1"), "expected ')' at the end"},
      {when(std::string(100, '(')), "nested more than 32 deep"},
      {when(std::string(2000, ' ')), "longer than 1000 characters"},
      {"hp = 'lots'\n[states.a]", "in \"lots\": unknown name 'lots'"},
      {"hp = 'x + 1'\n[states.a]", "'hp' can depend only on the kind's parameters, not on 'x'"},
      {"states.a.history = true", "'history' is for a state with states inside it"},
      {"params.t.type = 'text'\n" + when("t == 1"), "'t' holds text or a table"},
      {"params.t = { type = 'text', value = 5 }\n[states.a]", "'value' must be text in quotes"},
      {"params.t = { type = 'table', show = 'dialogue', command = 'pick' }\n[states.a]",
       "unknown command 'pick'"},
      {"states.a.enter = [{ do = 'spawn', kind = 'ogre', params = { hue = 1 } }]",
       "unknown parameter 'hue'"},
      {when("if(grounded, 1, true)"), "the two values of 'if' must both be"},
      {when("call(nothing)"), "unknown function 'nothing'"},
      {"hp = nan\n[states.a]", "'hp' must be from 0 to"},
      {"size = [0, 1]\n[states.a]", "'size' must be from 0.05 to 1000, but is 0"},
      {"hp = 1\nHP = 2\n[states.a]", "'HP' is given twice"},
      {"hp = 1", "there are no states"},
      {"[states.a\n", "ogre.toml:1: Error while parsing"},
      {"extends = 'ogre'", "'ogre' extends itself"},
      {"sheet = 'gone.json'\nstates.a.clip = 'Walk'", "gone.json: No such file"},
      {"[states.a.b.c.d.e.f.g.h.i]", "nested at most 8 deep"},
      {"states.a.transitions = [{ to = 'a' }]",
       "a transition needs 'when', 'after' or 'exit_time'"},
      {"clips.A = 1\nstates.a = { clip = 'A', events = [{ at = 0.5, event = 'x' }] }",
       "a share of the clip such as"},
      {"clips.A = 1\nstates.a = { clip = 'A', events = [{ at = '2s', event = 'x' }] }",
       "past the end of the clip"},
      {"states.a.enter = [{ do = 'set', param = 'x', value = 1 }]", "unknown parameter 'x'"},
      {"states.a.tree = { sequnce = [] }", "did you mean 'sequence'?"},
      {"states = { a.x = {}, b.x = {}, c.transitions = [{ to = 'x', after = 1 }] }",
       "'x' could be 'a.x' or 'b.x'"}};
  for (const auto& [kind, message] : cases)
    EXPECT_THAT(Check(kind), ElementsAre(HasSubstr(message))) << kind.substr(0, 200);
}

TEST(Check, FindsUnreachableStatesAndTransitionsThatCanNeverFire) {
  EXPECT_THAT(
      Check(R"([states.a]
transitions = [
  { to = "b", when = "hp < 50" },
  { to = "c", when = "hp < 20 and grounded" },
  { to = "b", when = "x > 5 and x < 3" },
  { to = "b", after = "1s" },
  { to = "b", after = "2s" },
]
[states.b]
transitions = [{ to = "b", when = "grounded" }]
[states.c])"),
      ElementsAre(
          HasSubstr(":4: warning: the transition to 'c' can never fire"), HasSubstr(":5: warning"),
          HasSubstr(":7: warning"),
          HasSubstr(
              ":10: warning: the transition to 'b' can never fire: that is the present state"),
          HasSubstr(":11: warning: state 'c' is unreachable")));
}

TEST(Check, ReportsMistakesInTheSettingsAndTheMap) {
  EXPECT_THAT((TestGame{.settings = "gravty = 1\nformat = 2"}.Check()),
              ElementsAre(HasSubstr("game.toml:2: unknown key 'gravty'"),
                          HasSubstr("game.toml:3: this game needs a newer server")));
  EXPECT_THAT((TestGame{.rows = {"..", "##"}}.Check()),
              ElementsAre(HasSubstr("map.tmj:1: the map has no start")));
  EXPECT_THAT((TestGame{.files = {{"map.tmj", "{\n\"width\": 3,\n"}}}.Check()),
              ElementsAre(HasSubstr("map.tmj:2: not valid JSON")));
  EXPECT_THAT((TestGame{.files = {{"map.tmj", std::string(100'000, '[')}}}.Check()),
              ElementsAre(HasSubstr("nested more than 64 deep")));
  EXPECT_THAT((TestGame{.kinds = {{"slime", "[states.a]"}},
                        .objects = {R"({"type": "slim", "x": 1, "y": 1})"}}
                   .Check()),
              ElementsAre(HasSubstr("warning: unknown kind 'slim'; did you mean 'slime'?")));
}

TEST(Check, RefusesRunawayNestingQuickly) {
  std::string key = "a";
  for (int i = 0; i < 200'000; ++i) key += ".a";
  EXPECT_THAT(Check("[" + key + "]"), ElementsAre(HasSubstr("nested too deeply")));
}

TEST(Content, AFileAsPeopleTypeItGivesTheSameGame) {
  const auto hash_of = [](const std::string& kind) {
    Arena arena(TestGame{.rows = {"P..t......", "##########"}, .kinds = {{"thing", kind}}});
    arena.Step(200);
    return HashOf(arena.room());
  };
  EXPECT_EQ(
      hash_of(
          "hp = 5\nparams = { 'élan' = 2.0 }\n[states.idle]\ntransitions = [{ to = \"go\", after "
          "= \"0.5s\" }]\n"
          "[states.go]\nstep = [{ do = \"patrol\", speed = \"élan * 1.5\" }]\n"),
      hash_of("\xEF\xBB\xBFHP = 5.0\r\nParams = { \"e\u0301lan\" = \"2\" "
              "}\r\n[[States.Idle.Transitions]]\r\nTo = 'GO'\r\n"
              "After = '500 MS'\r\n[States.Go]\r\nStep = { Do = 'Patrol', Speed = 'ÉLAN*1.5' }"));
}

TEST(Content, ADamagedKindIsReportedOrRunsButNeverCrashes) {
  const TestGame sound = BundledOn("dungeon", {"P.w.c.....", ".........."});
  ASSERT_THAT(sound.Check(), IsEmpty());
  ForAllSeeds(120, [&](Random& random) {
    TestGame game = sound;
    std::string& text = game.kinds[random.Chance(0.5) ? "warden" : "player"];
    const size_t at = random.Next() % text.size();
    if (random.Chance(0.5)) {
      text.erase(at, text.find('\n', at) - at);
    } else {
      text[at] = "0a-\"9.[ "[random.Next() % 8];
    }
    const std::vector<std::string> lines = game.Check();
    EXPECT_THAT(lines, testing::Each(testing::ContainsRegex("^[a-z/.]+:[0-9]+: .")));
    if (lines.empty()) Arena(game).Step(100);
  });
}

}  // namespace
}  // namespace statecraft
