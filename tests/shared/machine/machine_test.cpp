#include <gtest/gtest.h>

#include "shared/base/format.h"
#include "shared/machine/runner.h"
#include "tests/support/arena.h"

namespace statecraft {
namespace {

TestGame With(const std::string& thing) {
  return {.rows = {"P...t...", "########"}, .kinds = {{"thing", thing}}};
}

std::string TraceAfter(Arena& arena, int steps) {
  arena.Step(steps);
  return arena.TakeTrace("thing");
}

TEST(Machine, EntersItsFirstStateAtSpawnAndExitsBeforeItEnters) {
  Arena arena(With(R"(
    [states.a]
    enter = [{ do = "emit", name = "in_a" }]
    exit = [{ do = "emit", name = "out_a" }]
    transitions = [{ to = "b", after = "0.1s" }]
    [states.b]
    enter = [{ do = "emit", name = "in_b" }])"));
  EXPECT_EQ(TraceAfter(arena, 5), "+a !in_a");
  EXPECT_EQ(TraceAfter(arena, 1), "-a !out_a +b !in_b");
  EXPECT_EQ(TraceAfter(arena, 100), "");
}

TEST(Machine, LayersRunSideBySideAndShareParameters) {
  Arena arena(With(R"toml(
    params = { go = "trigger", shots = 0 }
    [states.stand]
    transitions = [{ to = "run", when = "go" }]
    [states.run]
    transitions = [{ to = "stand", when = "shots >= 1 and in_state(rest)" }]
    [layers.arms.states.rest]
    transitions = [{ to = "fire", when = "go" }]
    [layers.arms.states.fire]
    enter = [{ do = "add", param = "shots" }]
    transitions = [{ to = "rest", after = "0.05s" }])toml"));
  EXPECT_EQ(TraceAfter(arena, 1), "+stand +rest");
  arena["thing"].Set("go", 1);
  EXPECT_EQ(TraceAfter(arena, 1), "-stand +run -rest +fire")
      << "one trigger serves every layer in its step";
  EXPECT_EQ(TraceAfter(arena, 60), "-fire +rest -run +stand");
}

TEST(Machine, UpdateDecidesBeforeTransitionsAndStepDrivesAfterThem) {
  Arena arena(With(R"(
    params = { done = false }
    [states.a]
    update = [{ do = "emit", name = "update_a" }, { do = "set", param = "done", value = "time > 0.02s" }]
    step = [{ do = "emit", name = "step_a" }]
    transitions = [{ to = "b", when = "done" }]
    [states.b]
    step = [{ do = "emit", name = "step_b" }])"));
  EXPECT_EQ(TraceAfter(arena, 2), "+a !update_a !step_a !update_a -a +b !step_b");
}

TEST(Machine, GravityActsInAStateWithNoStepHook) {
  Arena arena(With("[states.a]"));
  arena.room().Teleport(arena["thing"], {4, 6});
  arena.Step(60);
  EXPECT_EQ(arena["thing"].body.feet.y, 1);
}

TEST(Machine, ChangingToThePresentStateDoesNothingUnlessItRestarts) {
  Arena arena(With(R"(
    params = { again = "trigger" }
    any_state = [{ to = "a", when = "again", restart = true }, { to = "a", when = true }]
    [states.a])"));
  EXPECT_EQ(TraceAfter(arena, 10), "+a");
  arena["thing"].Set("again", 1);
  EXPECT_EQ(TraceAfter(arena, 10), "-a +a");
}

TEST(Machine, NestedStatesExitInsideOutAndEnterOutsideIn) {
  Arena arena(With(R"(
    params = { leave = "trigger" }
    [states.top.left]
    update = [{ do = "emit", name = "outer", when = "leave" }]
    transitions = [{ to = "right", when = "leave" }]
    [states.top.left.one]
    transitions = [{ to = "two", after = "0.1s" }]
    [states.top.left.two]
    update = [{ do = "emit", name = "inner", when = "leave" }]
    [states.top.right]
    initial = "four"
    three = { external = true }
    four = {})"));
  EXPECT_EQ(TraceAfter(arena, 10), "+top +left +one -one +two");
  arena["thing"].Set("leave", 1);
  EXPECT_EQ(TraceAfter(arena, 1), "!outer !inner -two -left +right +four");
}

TEST(Machine, AParentsTimerRunsOnWhileItsChildrenChange) {
  Arena arena(With(R"(
    [states.busy]
    transitions = [{ to = "done", after = "0.5s" }]
    a = { transitions = [{ to = "b", after = "0.2s" }] }
    b = { transitions = [{ to = "a", after = "0.2s" }] }
    [states.done])"));
  EXPECT_EQ(arena.StepUntilState("thing", "done"), 30);
  EXPECT_EQ(arena.TakeTrace("thing"), "+busy +a -a +b -b +a -a -busy +done");
}

TEST(Machine, AnyStateBeatsOuterBeatsInnerAndThenListOrderWins) {
  const std::vector<std::string> winners = {"any", "outer", "first", "second"};
  for (size_t level = 0; level < winners.size(); ++level) {
    Arena arena(With(Format(R"(
      params = {{ level = {} }}
      any_state = [{{ to = "any", when = "level <= 0" }}]
      [states.parent]
      transitions = [{{ to = "outer", when = "level <= 1" }}]
      [states.parent.child]
      transitions = [{{ to = "first", when = "level <= 2" }}, {{ to = "second", when = "level <= 3" }}]
      [states]
      any = {{}}
      outer = {{}}
      first = {{}}
      second = {{}})",
                            level)));
    EXPECT_EQ(TraceAfter(arena, 5), "+parent +child -child -parent +" + winners[level]);
  }
}

TEST(Machine, AWinnerThatIsThePresentStateStillOutranksTheRestOfItsList) {
  Arena arena(With(R"(
    any_state = [{ to = "attack", when = "time < 1s" }, { to = "chase", when = "x > 0" }]
    [states.attack]
    [states.chase])"));
  EXPECT_EQ(TraceAfter(arena, 59), "+attack");
}

TEST(Machine, ChainsAreCappedAndCyclesCannotHang) {
  std::string line;
  for (int i = 0; i < 20; ++i)
    line += Format("[states.s{}]\ntransitions = [{{ to = 's{}', when = true }}]\n", i, i + 1);
  Arena chain(With(line + "[states.s20]"));
  chain.Step();
  EXPECT_EQ(StateName(chain["thing"]), Format("s{}", kLongestChain));

  Arena cycle(With(R"(
    states.a.transitions = [{ to = "b", when = true }]
    states.b.transitions = [{ to = "a", when = true }])"));
  EXPECT_EQ(TraceAfter(cycle, 1), "+a -a +b -b +a");
}

TEST(Machine, ConditionsAreTypedExpressions) {
  const std::vector<std::pair<std::string, bool>> cases = {
      {"n + 2 * 3 == 11", true},
      {"(n + 2) * 3 == 11", false},
      {"not on or n < 0", false},
      {"on and not (n != 5)", true},
      {"-n < -4.5 AND N >= 5.0", true},
      {"n / zero == 0", true},
      {"n mod 3 == 2", true},
      {"min(n, 2) + max(n, 2) == 7", true},
      {"abs(1 - n) == floor(4.9)", true},
      {"hp <= max_hp * 50%", false},
      {"500ms == 0.5s", true},
      {"(n > 1) == on", true},
      {"whole == 3", true},
      {"if(on, n, 1) + if(not on, 1, 2) == 7", true},
      {"if(n > 9, true, not on)", false},
      {"if(true, on, false)", true},
      {"clamp(n, 1, 3) + clamp(n, 6, 9) == 9", true},
      {"sqrt(n + 4) + sqrt(-n) == 3", true},
      {"pow(n, 2) + pow(-n, 0.5) + pow(zero, -1) == 25", true},
      {"attacker.n + owner(n + 1) == 0", true},
      {"grounded && !moving", true}};
  for (const auto& [condition, holds] : cases) {
    Arena arena(With(Format(R"(
      hp = 10
      params = {{ n = 5, zero = 0, on = true, whole = {{ type = "int" }}, copy = false }}
      [states.a]
      enter = [{{ do = "set", param = "whole", value = 2.6 }}, {{ do = "set", param = "copy", value = "{0}" }}]
      transitions = [{{ to = "b", when = "{0}" }}]
      [states.b])",
                            condition)));
    arena.Step();
    EXPECT_EQ(StateName(arena["thing"]), holds ? "b" : "a") << condition;
    EXPECT_EQ(arena["thing"].Get("copy"), holds ? 1 : 0) << condition;
  }
}

TEST(Machine, ATriggerWaitsUntilATransitionUsesItUp) {
  Arena arena(With(R"(
    params = { go = "trigger" }
    [states]
    a.enter = [{ do = "signal", trigger = "go" }, { do = "signal", trigger = "go" }]
    a.transitions = [{ to = "b", after = "1s" }]
    b.transitions = [{ to = "c", when = "go" }]
    c.transitions = [{ to = "d", when = "go" }]
    d = {})"));
  EXPECT_EQ(TraceAfter(arena, 200), "+a -a +b -b +c");
}

TEST(Machine, AnActionSignalsItsTargetOrNearbyAllies) {
  const std::string listener = R"(
    hp = 1
    params = { alarm = "trigger" }
    states.asleep.transitions = [{ to = "awake", when = "alarm" }]
    states.awake = {})";
  Arena arena(
      TestGame{.rows = {"P..c..n.......f", "###############"},
               .kinds = {{"near", listener}, {"far", listener}, {"player", listener}, {"crier", R"(
    hp = 1
    states.quiet.transitions = [{ to = "cry", when = "has_target" }]
    states.cry.enter = [
      { do = "signal", trigger = "alarm", who = "allies", radius = 5 },
      { do = "signal", trigger = "alarm", who = "target" },
    ])"}}});
  arena.Step(3);
  EXPECT_EQ(arena.TakeTrace("near"), "+asleep -asleep +awake");
  EXPECT_EQ(arena.TakeTrace("player"), "+asleep -asleep +awake");
  EXPECT_EQ(arena.TakeTrace("far"), "+asleep");
}

TEST(Machine, CppCanAskForAState) {
  Arena arena(With("[states.a]\n[states.b.inner]\nexternal = true"));
  EXPECT_FALSE(RequestState(arena["thing"], "nowhere"));
  EXPECT_TRUE(RequestState(arena["thing"], "b"));
  EXPECT_EQ(TraceAfter(arena, 1), "+a -a +b +inner");
  EXPECT_TRUE(RequestState(arena["thing"], "b.inner"));
  EXPECT_EQ(TraceAfter(arena, 1), "");
}

TEST(Kinds, ExtendEachOtherAndAMapObjectOverridesOneSpawn) {
  Arena arena(TestGame{.rows = {"P...f" + std::string(55, '.'), std::string(60, '#')},
                       .kinds = {{"base", R"(
    abstract = true
    params = { speed = 1, rest = "0.5s" }
    states.wait.transitions = [{ to = "go", after = "rest" }]
    states.go.step = [{ do = "patrol", speed = "speed" }])"},
                                 {"fast", "extends = 'base'\nparams.speed = 4"}},
                       .objects = {R"({"type": "fast", "x": 30, "y": 1, "properties": [
                         {"name": "Speed", "value": 9}, {"name": "facing", "value": "left"}]})"}});
  EXPECT_EQ(arena.StepUntilState("fast", "go"), 30);
  EXPECT_EQ(arena.room().entities()[0].body.velocity.x, 4);
  EXPECT_EQ(arena.room().entities()[1].body.velocity.x, -9);
}

TEST(Kinds, RandomTimesFollowTheRoomsSeed) {
  const auto game =
      With("states.a.transitions = [{ to = 'b', after = ['1s', '3s'] }]\n[states.b]").Load();
  std::set<int> waits;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const int wait = Arena(game, seed).StepUntilState("thing", "b");
    EXPECT_EQ(Arena(game, seed).StepUntilState("thing", "b"), wait);
    waits.insert(wait);
  }
  EXPECT_GT(waits.size(), 20);
  EXPECT_GE(*waits.begin(), 60);
  EXPECT_LE(*waits.rbegin(), 180);
}

class Counter : public CustomState {
 public:
  explicit Counter(Arguments& args)
      : events_{args.Event("enter"), args.Event("update"), args.Event("fixed"), args.Event("exit")},
        by_(args.Number("by")) {}

  void Enter(Entity& self) const override { self.context().OnEvent(self, events_[0]); }
  void Update(Entity& self) const override { self.context().OnEvent(self, events_[1]); }
  void FixedUpdate(Entity& self) const override {
    self.context().OnEvent(self, events_[2]);
    self.score += static_cast<int>(by_(self));
  }
  void Exit(Entity& self) const override { self.context().OnEvent(self, events_[3]); }

 private:
  std::array<uint16_t, 4> events_;
  Expression by_;
};

TEST(Extensions, CppAddsAStateAnActionAndACondition) {
  Registry registry = BuiltIns();
  registry.AddState<Counter>("counter");
  registry.AddCondition("rich", [](Entity& self) { return self.score >= 7; });
  registry.AddAction("double",
                     [](Arguments& /*args*/) { return [](Entity& self) { self.score *= 2; }; });
  registry.AddSense("hp", [](Entity& /*self*/) { return 0; });
  EXPECT_THROW(registry.AddSense("hp", [](Entity& /*self*/) { return 0; }), std::invalid_argument);
  Arena arena(With(R"(
    [states.a]
    class = "counter"
    with = { by = 7 }
    transitions = [{ to = "b", when = "rich" }]
    [states.b]
    enter = [{ do = "double" }])")
                  .Load(registry));
  EXPECT_EQ(TraceAfter(arena, 5), "+a !enter !update !fixed !update -a !exit +b");
  EXPECT_EQ(arena["thing"].score, 14);
}

}  // namespace
}  // namespace statecraft
