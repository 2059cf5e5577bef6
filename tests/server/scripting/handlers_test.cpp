#include "shared/base/format.h"
#include "tests/server/scripting/scripted.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kStriker =
    "params.attack = 0\nstates.a.enter = [{ do = 'hit', damage = 1, reach = 3, arc = 360, who = "
    "'slime' }]";

TEST(Handlers, EachOfTwoHitsInOneStepIsAttackLessDefence) {
  Arena arena(
      TestGame{.kinds = {{"slime", "hp = 50\nscript = 'scripts/slime.lua'\nparams.defence = 3"},
                         {"weak", kStriker + std::string("\nhp = 1")}},
               .files = {{"scripts/slime.lua",
                          "return { on_hit = function(self, hit) hit.damage = hit.from.attack - "
                          "self.defence end }"}}});
  arena.Spawn("slime", {20, 1});
  const Kind& weak = KindNamed(arena.room().game(), "weak");
  for (const double attack : {14, 7, 1})
    arena.room().Add({.kind = &weak,
                      .feet = {21, 1},
                      .overrides = {{weak.behaviour.FindParameter("attack"), attack}}});
  arena.Step(2);
  EXPECT_EQ(arena["slime"].hp, 50 - 11 - 4);
  EXPECT_THAT(NotesOf(arena.room()), IsEmpty());
}

TEST(Handlers, RunOnceEachWithAncestorsFirstAndAHitCanBeBlocked) {
  TestGame game = Scripted(R"(return {
    act = function(self) self:shoot{ kind = "dart", speed = 20, params = { damage = self.gold } } end,
    on_strike = function(self, hit) hit.mark = hit.by.kind end,
    on_kill = function(self, victim) print("killed", victim.kind) end })");
  game.kinds["dart"] =
      "body = 'ghost'\nparams.damage = 0\nstates.a.step = [{ do = 'hit', damage = 'damage' }, { do "
      "= 'remove', when = 'time > 1' }]";
  game.kinds["base"] = "abstract = true\nscript = 'base.lua'";
  game.kinds["left"] = game.kinds["right"] = "abstract = true\nextends = 'base'";
  game.kinds["rat"] =
      "extends = ['left', 'right']\nhp = 15\nscript = 'rat.lua'\nparams.shield = true";
  game.files["base.lua"] = R"(return { on_spawn = function() print("base") end })";
  game.files["rat.lua"] = R"(return {
    on_spawn = function() print("rat") end,
    on_touch = function(self, other) print("touched", other.kind) end,
    on_death = function(self, killer) print("died", killer.kind) end,
    on_hit = function(self, hit)
      if self.shield then self.shield = false return false end
      print(hit.mark, hit.from.kind, hit.damage)
    end })";
  Arena arena(game);
  arena.Spawn("rat", {3, 1});
  arena.Step(5);
  EXPECT_THAT(NotesOf(arena.room()),
              ElementsAre("base.lua:1: base", "rat.lua:2: rat", "rat.lua:3: touched player"));
  const auto shoot = [&] {
    arena.Tap("jump");
    arena.Step(90);
    return NotesOf(arena.room());
  };
  EXPECT_THAT(shoot(), IsEmpty());
  EXPECT_EQ(arena["rat"].hurt_step, 0);
  EXPECT_THAT(shoot(), ElementsAre("rat.lua:7: dart player 10"));
  EXPECT_THAT(shoot(), ElementsAre("rat.lua:7: dart player 10", "rat.lua:4: died player",
                                   "p.lua:4: killed rat"));
}

TEST(Handlers, ARefusalByTheRoomUndoesWhatTheSendersScriptDid) {
  TestGame game = Scripted(R"(return { act = print, on_command = function(self, command)
    if command.name == "say" then self.note = command.argument return end
    self.gold = self.gold - command.argument
    self.bag[#self.bag + 1] = command.argument
    if command.argument == 9 then error("oops") end
  end })");
  game.kinds["room"] = "script = 'room.lua'";
  game.files["room.lua"] = R"(return { on_command = function(self, command)
    if self == room and command.from.gold < 0 then return "you cannot afford it" end
  end })";
  Arena arena(game);
  EXPECT_EQ(arena.Command("bet", "9"), "the game's script failed");
  EXPECT_EQ(arena.Command("bet", "6"), "");
  EXPECT_EQ(arena.Command("bet", "5"), "you cannot afford it");
  EXPECT_EQ(arena.player().Get("gold"), 4);
  EXPECT_EQ(ContentOf(arena.player(), "bag"), "[6]");
  EXPECT_EQ(arena.Command("say", " {gold} \"é\" "), "");
  EXPECT_EQ(arena.Command("say", "a\nb"), "'say' takes one line of text");
  EXPECT_EQ(ContentOf(arena.player(), "note"), "{gold} \"é\"");
}

TEST(Handlers, TreesCallFunctionsAndAConditionCanOnlyLook) {
  TestGame game = Scripted(Acting(""));
  game.kinds["rat"] = R"toml(script = "rat.lua"
    params.n = 0
    states.a.tree = { sequence = [{ condition = "call(is_low)" }, { do = "call", name = "count" }, { do = "add", param = "n", amount = 100 }] }
    layers.b.states.x.transitions = [{ to = "y", when = "call(cheat)" }]
    layers.b.states.y = {})toml";
  game.files["rat.lua"] = R"(return {
    is_low = function(self) return self.n < 100 end,
    count = function(self) self.n = self.n + 1 if self.n < 3 then return "running" end end,
    cheat = function(self) self.n = -1 return true end })";
  Arena arena(game);
  arena.Spawn("rat", {9, 1});
  arena.Step(9);
  EXPECT_EQ(arena["rat"].Get("n"), 103);
  EXPECT_EQ(StateName(arena["rat"], 1), "x");
  EXPECT_THAT(NotesOf(arena.room()),
              ElementsAre(HasSubstr("rat.lua:4: a condition can only look")));
}

TEST(Binding, HasEveryActionAndSense) {
  const Registry registry = BuiltIns();
  std::string body;
  for (const SenseEntry& sense : registry.senses()) {
    if (sense.name != "call") body += Format("assert(self.{} ~= nil)\n", sense.name);
  }
  for (const auto& action : registry.actions())
    body += Format("assert(self.{} ~= nil)\n", action.name);
  Arena arena(Scripted(Acting(body + R"(
    assert(self:pressed("jump") and not self:held("attack") and self:on_team("heroes") and self:in_state("a") and self.grounded)
    assert(self:ready("rest") and self:cooldown{ name = "rest" } and not self:ready("rest"))
    assert(self:act("score", { amount = 2 }) and self.score == 2 and self:is("players"))
    self:protect{ time = "0.5s" }
    assert(self.invulnerable and self:jump{ speed = 9 })
    self:announce{ text = "{gold} %s" })"),
                       "needs = ['target', 'aim', 'clicks']\ncooldowns.rest = 1"));
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_GT(arena.player().body.velocity.y, 8);
  EXPECT_THAT(arena.room().announcements(), ElementsAre("{gold} %s"));
}

TEST(Binding, NamesWhatIsWrongWithACall) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"local x = self.gld", "unknown field 'gld'; did you mean 'gold'?"},
      {"self.gold = 'a'", "'gold' takes a number, not string"},
      {"self.x = 1", "'x' is read-only"},
      {"self:heal{ amont = 1 }", "in 'heal': 'amount' is missing"},
      {"self:heal{ amount = 'gold * 2' }", "in 'heal': 'amount' must be"},
      {"self:spawn{ kind = 'playr' }", "unknown kind 'playr'"},
      {"self:emit{ name = 'ding' }", R"(kinds/player.toml must say emits = ["ding"])"},
      {"self:chase{ speed = 1 }", R"(kinds/player.toml must say needs = ["target"])"},
      {"self:held('jmp')", "unknown button 'jmp'"},
      {"self:in_state('b')", "no kind has the state 'b'"}};
  for (const auto& [body, why] : cases) {
    Arena arena(Scripted(Acting(body)));
    EXPECT_THAT(Act(arena),
                ElementsAre(testing::AllOf(testing::StartsWith("p.lua:2: "), HasSubstr(why))));
  }
}

TEST(Binding, HitsWithManyDifferentKeysAllLandAndAWandererKeepsItsWay) {
  TestGame game =
      Scripted(Acting("for i = 1, 50 do self.gold = self.gold + 1 self:hit{ damage = 1, reach = "
                      "30, height = self.gold } end"));
  game.kinds["rat"] =
      "hp = 1000\nscript = 'rat.lua'\nstates.a.step = [{ do = 'call', name = 'roam' }]";
  game.files["rat.lua"] = "return { roam = function(self) self:wander{ speed = 2 } end }";
  Arena arena(game);
  arena.Spawn("rat", {20, 1});
  for (int round = 0; round < 12; ++round) EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(arena["rat"].hp, 1000 - 12 * 50);
  arena.Step(18);
  EXPECT_NEAR(std::abs(arena["rat"].body.feet.x - 20), 1, 0.1);
}

TEST(Scripts, AReloadRunsTheNewOnesAndKeepsTextAndTables) {
  Arena arena(Scripted(Acting("self.bag.axe = 1 self.motto = 'on'"), "params.motto.type = 'text'"));
  Act(arena);
  arena.room().Reload(Scripted(Acting("self.bag.bow = #self.motto"),
                               "params.first.type = 'table'\nparams.motto.type = 'text'")
                          .Load());
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(ContentOf(arena.player(), "bag"), R"({"axe":1,"bow":2})");
  arena.room().Reload(TestGame().Load());
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(arena.room().scripts(), nullptr);
}

TEST(Handlers, AMineThatHitsAndRemovesItselfSetsOffTheNextInTheSameStep) {
  TestGame game = Scripted(Acting(""));
  game.kinds["mine"] = "hp = 1\nbody = 'fixed'\nscript = 'mine.lua'";
  game.files["mine.lua"] = R"(return {
    on_touch = function(self) self.hp = 0 end,
    on_death = function(self) self:hit{ damage = 7, reach = 2.5, arc = 360, who = "everyone" } self:remove() end })";
  Arena arena(game);
  for (const float x : {10.0F, 12.0F, 14.0F, 16.0F}) arena.Spawn("mine", {x, 1});
  arena.room().Teleport(arena.player(), {10, 1});
  arena.Step();
  EXPECT_EQ(arena.Count("mine"), 0);
  EXPECT_EQ(arena.player().hp, 100 - 2 * 7);
}

TEST(Binding, ActionsAndFieldsAgreeAndWhatAnActionDidToOthersIsUndone) {
  TestGame game = Scripted(Acting(R"(self.bag.a = 1
    self:set{ param = "bag", value = { z = 1 } }
    self.bag.k = self.bag.z
    self.hp = 60 self:heal{ amount = 0.5 } self.hp = 50
    self:add{ param = "gold", who = "rat", radius = 99 }
    assert(self:find("rat")[1].gold == 1))"));
  game.kinds["rat"] = "params.gold = 0\n[states.a]";
  Arena arena(game);
  arena.Spawn("rat", {9, 1});
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(ContentOf(arena.player(), "bag"), R"({"k":1,"z":1})");
  EXPECT_EQ(arena.player().hp, 50);
  EXPECT_THAT(Act(arena), ElementsAre(HasSubstr("assertion failed")));
  EXPECT_EQ(arena["rat"].Get("gold"), 1);
}

}  // namespace
}  // namespace statecraft
