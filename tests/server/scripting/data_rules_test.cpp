#include "tests/server/scripting/scripted.h"

namespace statecraft {
namespace {

using testing::ElementsAre;

TEST(DataRules, DamageIsWorkedOutForEachTargetAndTheyCanReadTheirAttacker) {
  const std::string victim =
      "hp = 50\nparams.seen = 0\nstates.a.step = [{ do = 'set', param = 'seen', value = "
      "'attacker.attack', when = 'was_hit' }]\n";
  Arena arena(
      TestGame{.kinds = {{"player",
                          "hp = 9\nparams.attack = 12\nstates.a.step = [{ do = 'hit', reach = 9, "
                          "damage = 'attack - target.defence', when = 'pressed(attack)' }]"},
                         {"knight", victim + "params.defence = 5"},
                         {"rat", victim}}});
  arena.Spawn("knight", {5, 1});
  arena.Spawn("rat", {6, 1});
  arena.Tap("attack");
  arena.Step(2);
  EXPECT_EQ(arena["knight"].hp, 43);
  EXPECT_EQ(arena["rat"].hp, 38);
  EXPECT_EQ(arena["rat"].Get("seen"), 12);
  EXPECT_THAT(arena.player().kind->circles, testing::IsEmpty());
}

TEST(DataRules, LootHasItsParametersAndWaitsForItsOwnerToTouchIt) {
  Arena arena(TestGame{
      .kinds = {{"player",
                 "hp = 9\nparams.gold = 0\nstates.a.step = [{ do = 'hit', reach = 30, damage = 9, "
                 "when = 'pressed(attack)' }]"},
                {"rat", R"(hp = 3
                  states.a.step = [{ do = "spawn", kind = "loot", owner = "attacker", params = { worth = "5 * max_hp", label = "a tail" }, when = "was_hit" }])"},
                {"loot", R"(params = { worth = 0, label = { type = "text" }, taken = "trigger" }
                  states.a.step = [{ do = "pick_up", who = "owner", param = "gold", amount = "worth", trigger = "taken" }]
                  states.a.transitions = [{ to = "b", when = "taken" }]
                  states.b.enter = [{ do = "announce", who = "owner", text = "{name}: {label}, {owner.gold}" }])"}}});
  arena.Spawn("rat", {17, 1});
  arena.Tap("attack");
  arena.Step(30);
  EXPECT_EQ(arena.player().Get("gold"), 0);
  arena.room().Teleport(arena.player(), {17, 1});
  arena.StepUntilState("loot", "b");
  ASSERT_EQ(arena.room().messages().size(), 1);
  EXPECT_EQ(arena.room().messages()[0].value.text(), arena.room().NameOf(0) + ": a tail, 15");
  EXPECT_THAT(arena.room().announcements(), testing::IsEmpty());
}

TEST(DataRules, AParentResumesItsLastStateUnlessItIsRestarted) {
  Arena arena(TestGame{.kinds = {{"player", R"toml(
    any_state = [{ to = "stunned", when = "pressed(jump)" }, { to = "fight", when = "pressed(run)", restart = true }]
    [states.fight]
    history = true
    one.transitions = [{ to = "two", when = "pressed(attack)" }]
    two = {}
    [states.stunned]
    transitions = [{ to = "fight", after = "0.1s" }])toml"}}});
  std::vector<std::string> states;
  for (const char* button : {"jump", "attack", "jump", "run", "jump"}) {
    arena.Tap(button);
    arena.Step(10);
    states.push_back(StateName(arena.player()));
  }
  EXPECT_THAT(states, ElementsAre("one", "two", "two", "one", "one"));
}

TEST(DataRules, TheLaterOfTwoParentsWinsAndHpFollowsItsFormula) {
  Arena arena(TestGame{
      .kinds = {{"base",
                 "abstract = true\nparams = { level = 1, speed = 1 }\nstates.a.step = [{ do = "
                 "'move', speed = 'speed' }]"},
                {"quick", "abstract = true\nextends = 'base'\nparams = { speed = 8, level = 9 }"},
                {"tired",
                 "abstract = true\nextends = 'base'\nparams = { level = 2, pace = { value = 0.5, "
                 "scales_speed = true } }"},
                {"player", "extends = ['quick', 'tired']\nhp = '10 * level'"}}});
  arena.controls().SetStick({1, 0});
  arena.Step();
  EXPECT_EQ(arena.player().body.velocity.x, 4);
  EXPECT_EQ(arena.player().hp, 20);
  arena.player().Set("level", 3);
  EXPECT_EQ(arena.player().AddHp(99), 10);
  arena.player().Set("level", 0);
  arena.Step();
  EXPECT_EQ(arena.player().hp, 1);
}

}  // namespace
}  // namespace statecraft
