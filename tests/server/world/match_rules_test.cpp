// The room's own machine, questions about groups, commands, changes of kind and of map.
#include <gmock/gmock.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

double Evaluated(const std::string& expression) {
  TestGame game{.rows = {"P.s.s.o.", "########"}};
  game.kinds = {
      {"room",
       "params = { out = 0, wave = 3 }\nstates.day.step = [{ do = 'set', param = 'out', value = '" +
           expression + "' }]"},
      {"slime", "hp = 5\nparams.rank = 2\n[states.asleep]"},
      {"ogre", "hp = 40\n[states.awake]"}};
  Arena arena(game);
  arena["slime"].hp = 0;
  arena.Step();
  return arena["room"].Get("out");
}

TEST(Surveys, CountSumAndRankTheWholeRoomWithItsDead) {
  EXPECT_EQ(Evaluated("count(slime)"), 2);
  EXPECT_EQ(Evaluated("count(monsters)"), 3);
  EXPECT_EQ(Evaluated("count(enemies)"), 1) << "the room is on the last team";
  EXPECT_EQ(Evaluated("count(monsters, hp > 0 and in_state(asleep))"), 1);
  EXPECT_EQ(Evaluated("sum(everyone, hp)"), 145);
  EXPECT_EQ(Evaluated("sum(monsters, rank * room(wave))"), 12) << "the ogre has no rank";
  EXPECT_EQ(Evaluated("highest(monsters, -hp)"), 0);
  EXPECT_EQ(Evaluated("count(everyone, hp == highest(monsters, hp) and all(players, hp > 0) and "
                      "not any(slime, hp > 5))"),
            1);
}

TEST(Surveys, MonstersOfANewMapCanCountTheParty) {
  Arena arena(TestGame{
      .rows = {"P.s.", "####"},
      .kinds = {
          {"player", "states.a.step = [{ do = 'travel', map = 'map', when = 'pressed(jump)' }]"},
          {"slime",
           "params.n = 0\nstates.a.enter = [{ do = 'set', param = 'n', value = 'count(players)' "
           "}]"}}});
  arena.Tap("jump");
  arena.Step(2);
  EXPECT_EQ(arena["slime"].Get("n"), 1);
}

TEST(KeptValues, OneThatIsSpentDownToAnotherKindsDefaultIsStillSaved) {
  TestGame game{.kinds = {{"player",
                           "params.gold = { value = 10, save = true }\nstates.a.step = [{ do = "
                           "'set', param = 'gold', value = 0 }, { do = 'become', kind = 'mage' }]"},
                          {"mage", "params.gold = { value = 0, save = true }\n[states.a]"}}};
  Arena arena(game);
  arena.Step(2);
  EXPECT_EQ(arena.room().seats().Unsaved(0, {}), (NamedValues{{"gold", 0}}));
  game.kinds["mage"] = "params.gold = { value = 0, keep = true }\n[states.a]";
  EXPECT_THAT(game.Check(), ElementsAre(HasSubstr("saved by 'player' but only kept by 'mage'")));
}

TEST(Surveys, MistakesAreNamed) {
  const auto check = [](const std::string& condition, bool with_room = true) {
    TestGame game{.kinds = {{"slime", "params.rank = 1\nstates.a.step = [{ do = 'stop', when = '" +
                                          condition + "' }]"}}};
    if (with_room) game.kinds["room"] = "params.wave = 1\n[states.lobby]";
    return game.Check().at(0);
  };
  EXPECT_THAT(check("room(wave > 1)", false), HasSubstr("add kinds/room.toml"));
  EXPECT_THAT(check("room(rank > 1)"), HasSubstr("slime.toml:2: 'room' has no parameter 'rank'"));
  EXPECT_THAT(check("room(in_state(loby))"), HasSubstr("'room' has no state 'loby'"));
  EXPECT_THAT(check("any(players, wave > 1)"), HasSubstr("for the room's, use room(...)"));
  EXPECT_THAT(check("any(plyers, hp > 1)"), HasSubstr("did you mean 'players'"));
  EXPECT_THAT(check("all(players, hp)"), HasSubstr("'all' takes true or false"));
}

TEST(RoomMachine, SpawnsAtEachObjectOfANameAndSeesWhatItSpawnedBeforeDeciding) {
  TestGame game{
      .objects = {R"({"name": "gate", "x": 10, "y": 3})", R"({"name": "Gate", "x": 20, "y": 3})"}};
  game.kinds = {
      {"slime",
       "hp = 1\nparams.alarm = 'trigger'\nstates.a.step = [{ do = 'remove', when = 'alarm' }]"},
      {"room", R"toml(
      params.wave = 1.5
      [states.fight]
      enter = [{ do = "spawn", kind = "slime", to = "gate", count = 4 }, { do = "announce", text = "Wave {wave * 2}: {name}" }]
      step = [{ do = "signal", trigger = "alarm", who = "monsters", when = "time > 1s" }]
      transitions = [{ to = "won", when = "count(monsters) == 0" }]
      [states.won]
      enter = [{ do = "lock" }])toml"}};
  Arena arena(game);
  EXPECT_THAT(arena.room().announcements(), ElementsAre("Wave 3: room"));
  float sum = 0;
  for (const Entity& entity : arena.room().entities())
    sum += entity.kind->name == "slime" ? entity.body.feet.x : 0;
  EXPECT_EQ(sum, 60);
  EXPECT_EQ(arena.StepUntilState("room", "won"), 62);
  EXPECT_TRUE(arena.room().locked());
}

TEST(RoomMachine, WaitsWhileNobodyPlays) {
  Simulation room(
      TestGame{.kinds = {{"room",
                          "states.a.transitions = [{ to = 'b', when = 'all(players, hp == "
                          "0)' }]\n[states.b]"}}}
          .Load(),
      1);
  for (int step = 0; step < 10; ++step) room.Step();
  EXPECT_EQ(StateName(*room.own()), "a");
}

TEST(Commands, AnUnknownMistypedOrUntimelyOneIsRefusedAndChangesNothing) {
  TestGame game{.settings = R"(
      commands.bet = { takes = "int", range = [1, 10], when = "hp > 50", refusal = "you are too weak" }
      commands.wear = { takes = ["hat", "boots"] }
      commands.wave = {})"};
  game.kinds = {{"room",
                 "params.waves = 0\nstates.a.step = [{ do = 'add', param = 'waves', when = "
                 "'command(wave)' }]"},
                {"player", R"toml(
      hp = 100
      params = { stake = 0, boots = false }
      states.a.step = [
        { do = "add", param = "stake", amount = "argument(bet)" },
        { do = "set", param = "boots", value = true, when = "command(wear boots)" },
      ])toml"}};
  Arena arena(game);
  Arena untouched(game);
  EXPECT_THAT(arena.Command("bte", "1"), HasSubstr("unknown command 'bte'; did you mean 'bet'"));
  for (const char* wrong : {"", "0", "11", "1.5", "nan", "five"})
    EXPECT_EQ(arena.Command("bet", wrong), "'bet' takes a whole number from 1 to 10");
  EXPECT_EQ(arena.Command("wear", "cape"), "'wear' takes one of hat, boots");
  EXPECT_EQ(arena.Command("wave", "hard"), "'wave' takes nothing");
  arena.player().hp = 50;
  EXPECT_EQ(arena.Command("bet", "5"), "you are too weak");
  arena.player().hp = 100;
  untouched.Step(10);
  EXPECT_EQ(HashOf(arena.room()), HashOf(untouched.room()));

  EXPECT_EQ(arena.Command("BET", "5.0") + arena.Command("wear", "Hat"), "");
  EXPECT_EQ(arena.player().Get("boots"), 0);
  arena.room().seats().AddCommand(0, {"wave"});
  arena.room().seats().AddCommand(0, {"wave"});
  arena.room().seats().AddCommand(0, {"wear", "boots"});
  arena.Step(5);
  EXPECT_EQ(std::tuple(arena.player().Get("stake"), arena.player().Get("boots"),
                       arena["room"].Get("waves")),
            std::tuple(5, 1, 2));
}

TestGame TwoMaps() {
  TestGame game{.settings = "maps = ['cave.tmj']\ncommands = { morph = {}, reset = {} }",
                .rows = {"P....s....", "##########"}};
  game.objects = {
      R"({"type": "door", "x": 8, "y": 0, "width": 1, "height": 1, "properties": [{"name": "map", "value": "cave"}, {"name": "entrance", "value": "mouth"}]})"};
  game.kinds = {
      {"slime", "[states.a]"},
      {"bat", "[states.a]"},
      {"door", "body = 'fixed'\nstates.a.step = [{ do = 'travel', when = 'touching(players)' }]"},
      {"room",
       "params.ticks = 0\nstates.a.step = [{ do = 'add', param = 'ticks' }, { do = 'travel', map = "
       "'map', keep = false, when = 'command(reset)' }]"},
      {"wolf", "extends = 'player'\nhp = 30"},
      {"player", R"toml(
      hp = 100
      params = { gold = { keep = true }, best = { save = true }, mood = 0 }
      states.a.step = [{ do = "move", speed = 6 }, { do = "become", kind = "wolf", when = "command(morph)" }])toml"}};
  game.files["cave.tmj"] = TestGame{.rows = {"P..............b....", std::string(20, '#')},
                                    .kinds = game.kinds,
                                    .objects = {R"({"name": "mouth", "x": 12, "y": 1})"}}
                               .Map();
  return game;
}

TEST(Travel, ADoorMovesThePartyWithItsKindsAndKeptParametersAndTheRoomGoesOn) {
  Arena arena(TwoMaps());
  for (const char* name : {"gold", "best", "mood"}) arena.player().Set(name, 7);
  arena.player().score = 3;
  const auto state = [&] {
    const Entity& it = arena.player();
    return std::tuple(it.kind->name, it.hp, it.score, it.Get("gold"), it.Get("best"),
                      it.Get("mood"));
  };
  arena.Command("morph");
  EXPECT_EQ(state(), std::tuple("wolf", 30, 3, 7, 7, 0));
  EXPECT_EQ(arena.Count("player"), 0);

  const uint32_t room = arena["room"].id;
  arena.controls().SetStick({1, 0});
  ASSERT_GT(arena.StepUntil([&] { return arena.room().map().name == "cave"; }), 0);
  EXPECT_EQ(state(), std::tuple("wolf", 30, 3, 7, 7, 0));
  EXPECT_EQ(arena.player().body.feet.x, 12);
  EXPECT_EQ(std::tuple(arena.Count("slime"), arena.Count("bat"), arena["room"].id),
            std::tuple(0, 1, room));
  EXPECT_EQ(arena["room"].Get("ticks"), arena.room().step() - 1);

  arena.Command("reset");
  EXPECT_EQ(state(), std::tuple("player", 100, 0, 0, 7, 0));
  EXPECT_EQ(arena.Count("slime"), 1);
}

TEST(Travel, AWrongMapOrEntranceIsNamed) {
  TestGame game = TwoMaps();
  game.kinds["slime"] =
      "states.a.enter = [{ do = 'travel', map = 'cave', to = 'mouht' }, { do = 'travel', map = "
      "'cav' }, { do = 'spawn', kind = 'room' }]";
  game.objects = {R"({"type": "door", "x": 8, "y": 1})"};
  EXPECT_THAT(game.Check(), testing::UnorderedElementsAre(HasSubstr("did you mean 'mouth'"),
                                                          HasSubstr("did you mean 'cave'"),
                                                          HasSubstr("the room is not a kind"),
                                                          HasSubstr("needs the property 'map'")));
}

TEST(Siege, AFallenPlayerIsRaisedByATeammateOrElseSpendsALife) {
  Arena arena(LoadFromSource("shared/games/siege"));
  Simulation& room = arena.room();
  const PlayerId other = room.seats().Add("friend");
  arena.Step();
  const auto fall = [&] {
    arena.player().hp = 0;
    return arena.StepUntil([&] { return arena.player().hp > 0; });
  };
  EXPECT_NEAR(fall(), 300, 3);
  EXPECT_EQ(arena.player().Get("lives"), 0);
  arena.Step(30);
  EXPECT_EQ(fall(), -1);
  room.Teleport(*room.Find(room.player(other).character), arena.player().body.feet);
  EXPECT_NEAR(fall(), 120, 3);
}

}  // namespace
}  // namespace statecraft
