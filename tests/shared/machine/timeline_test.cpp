#include "shared/machine/timeline.h"

#include <gtest/gtest.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

TestGame WithClips(const std::string& states, const std::string& buttons = R"(["attack"])") {
  return {.settings = "buttons = " + buttons,
          .kinds = {{"player",
                     "params = { go = false, pace = { value = 0, ease = 10 }, skill = 0 }\n"
                     "clips = { A = '0.5s', B = '1s' }\n" +
                         states}}};
}

TEST(Timeline, AnExitTimeIsASharePlayedAtTheStatesSpeedOrATimeOnTheClip) {
  const auto steps_to_leave = [](const std::string& keys, const std::string& exit_time) {
    Arena arena(WithClips("[states.a]\nclip = 'A'\n" + keys +
                          "\ntransitions = [{ to = 'b', exit_time = '" + exit_time +
                          "' }]\n[states.b]"));
    return arena.StepUntilState("player", "b");
  };
  EXPECT_EQ(steps_to_leave("", "100%"), 30);
  EXPECT_EQ(steps_to_leave("", "0.2s"), 12);
  EXPECT_EQ(steps_to_leave("speed = 2", "100%"), 15);
  EXPECT_EQ(steps_to_leave("", "350%"), 105);
  EXPECT_EQ(steps_to_leave("loop = false", "0%"), 1);
}

TEST(Timeline, ALoopsExitTimeComesRoundAndAOneShotsStaysOpen) {
  const auto steps_to_leave = [](const std::string& loop) {
    Arena arena(
        WithClips("[states.a]\nclip = 'A'\nloop = " + loop +
                  "\ntransitions = [{ to = 'b', exit_time = '50%', when = 'go' }]\n[states.b]"));
    arena.Step(20);
    arena.player().Set("go", 1);
    return 20 + arena.StepUntilState("player", "b");
  };
  EXPECT_EQ(steps_to_leave("true"), 45);
  EXPECT_EQ(steps_to_leave("false"), 21);
}

TEST(Timeline, ABufferedPressInsideAWindowMakesACombo) {
  const auto game = WithClips(R"toml(
    [states.one]
    clip = "A"
    loop = false
    transitions = [{ to = "two", when = "pressed(attack)", window = ["60%", "90%"] }]
    [states.two]
    transitions = [{ to = "three", when = "pressed(attack)" }]
    [states.three])toml",
                              "{ attack = { buffer = '0.1s' } }")
                        .Load();
  const auto outcome_of_press_at = [&](int step) {
    Arena arena(game);
    arena.Step(step - 1);
    arena.Tap("attack");
    arena.Step(60);
    return StateName(arena.player()) + " " +
           std::to_string(arena.player().layers[0].playback.since - 1);
  };
  EXPECT_EQ(outcome_of_press_at(11), "one 0") << "the buffer ran out first";
  EXPECT_EQ(outcome_of_press_at(12), "two 18") << "it waits for the window, and is used once";
  EXPECT_EQ(outcome_of_press_at(27), "two 27");
  EXPECT_EQ(outcome_of_press_at(28), "one 0");
}

TEST(Timeline, RulesBelongToTheNewStateFromTheFirstStepOfABlend) {
  for (const auto& [blend, steps] : {std::pair("0.25s", 15), std::pair("20%", 6)}) {
    Arena arena(WithClips(std::string(R"(
      [states.a]
      clip = "A"
      events = [{ at = "0.1s", event = "old" }]
      transitions = [{ to = "b", when = "go", blend = ")") +
                          blend + R"(" }]
      [states.b]
      clip = "B"
      events = [{ at = 0, event = "new" }])"));
    arena.player().Set("go", 1);
    arena.Step();
    EXPECT_EQ(arena.room().changes()[0].fade_steps, steps);
    arena.Step(30);
    EXPECT_EQ(arena.TakeTrace("player"), "+a -a +b !new");
  }
}

TEST(Timeline, EventsFireOnceInEachPlayIncludingItsLastMoment) {
  Arena arena(WithClips(R"(
    [states.a]
    clip = "A"
    events = [{ at = "100%", event = "end" }, { at = "0%", event = "start" }, { at = "0.25s", event = "mid" }]
    transitions = [{ to = "b", exit_time = "200%" }]
    [states.b])"));
  arena.Step(100);
  EXPECT_EQ(arena.TakeTrace("player"), "+a !start !mid !start !end !mid !end -a +b");
}

TEST(Timeline, ADampedValueEasesAtItsRateAndDrivesABlendTree) {
  Arena arena(WithClips("[states.move]\nblend_tree = { by = 'pace', clips = { B = 0, A = 6 } }"));
  arena.Step(30);
  EXPECT_NEAR(PhaseOf(arena.player(), 0), 0.5, 1e-6) << "at rest it is the 1 s clip";
  arena.player().Set("pace", 6);
  arena.Step(6);
  EXPECT_NEAR(arena.player().Get("pace"), 6 * (1 - std::pow(6.0 / 7, 6)), 1e-9);
  arena.Step(100);
  EXPECT_EQ(arena.player().Get("pace"), 6);
  const double before = PhaseOf(arena.player(), 0);
  arena.Step(30);
  EXPECT_NEAR(PhaseOf(arena.player(), 0) - before, 1, 1e-6) << "at speed it is the 0.5 s clip";
}

TEST(Timeline, ATransitionCanKeepThePhaseOrStartAtAnOffset) {
  for (const auto& [key, phase] :
       {std::pair("keep_phase = true", 0.4), std::pair("offset = '0.25s'", 0.5),
        std::pair("blend = 0", 0.0)}) {
    Arena arena(WithClips(
        std::string("[states.a]\nclip = 'A'\ntransitions = [{ to = 'b', after = '0.7s', ") + key +
        " }]\n[states.b]\nclip = 'A'"));
    arena.StepUntilState("player", "b");
    EXPECT_NEAR(PhaseOf(arena.player(), 0), phase, 1e-6) << key;
  }
}

TEST(Timeline, AParameterSelectsTheClipAndEvents) {
  Arena arena(WithClips(R"(
    [states.rest]
    enter = [{ do = "add", param = "skill" }]
    transitions = [{ to = "cast", after = "0.1s" }]
    [states.cast]
    select = "skill - 1"
    variants = [{ clip = "A", events = [{ at = "50%", event = "fire" }] }, { clip = "B", events = [{ at = "50%", event = "ice" }] }]
    transitions = [{ to = "rest", exit_time = "100%" }])"));
  arena.Step(6 + 30 + 6 + 59);
  EXPECT_EQ(arena.TakeTrace("player"), "+rest -rest +cast !fire -cast +rest -rest +cast !ice");
}

}  // namespace
}  // namespace statecraft
