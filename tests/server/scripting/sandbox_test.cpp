#include "tests/server/scripting/scripted.h"

namespace statecraft {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(Sandbox, AHostileCallFailsWithItsLineChangesNothingAndTheRoomGoesOn) {
  const char* work = "more work than 100000 instructions";
  const char* text = "a string is at most 8 KiB";
  const char* block = "has grown past 256 KiB";
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"while true do end", work},
      {"::again:: goto again", work},
      {"local function f() return f() end f()", work},
      {"local function f() return 1 + f() end f()", work},
      {"local function f() return ('a'):gsub('a', f) end f()", "stack overflow"},
      {"local s = 'x' while true do s = s .. s end", text},
      {"local s = ('x'):rep(9000)", text},
      {"local s = ('x'):rep(1 << 40)", work},
      {"local s = (''):rep(math.maxinteger)", work},
      {"local s = ('a'):rep(200):find(('a*'):rep(12) .. 'b')", work},
      {"local s = ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))", work},
      {"local s = ('a'):rep(8000):gmatch('.-.-b')()", work},
      {"local s = ('('):rep(8000):find('%b()')", work},
      {"local s = ('a'):rep(200):find('[]a]*[^]]*%b[]*a*a*a*a*a*b')", work},
      {"local s = ('a'):rep(1000):gsub('', ('b'):rep(8000))", work},
      {"local s, t = ('x'):rep(8000), {} for i = 1, 999 do t[i] = s end s = table.concat(t)", work},
      {"local t = {} for i = 1, 1e9 do t[i] = i end", block},
      {"local t = { table.unpack({}, 1, 1e9) }", work},
      {"table.move({}, 1, math.maxinteger - 1, 2)", work},
      {"table.move({}, math.maxinteger - 500, math.maxinteger - 1, 2)", work},
      {"local t = {} for i = 1, 9000 do table.insert(t, 1, i) end", work},
      {"local t = {} for i = 1, 9000 do t[i] = -i end table.sort(t)", work},
      {"local t = {} for i = 1, 999 do t[i] = i end for _ in next, t do end", work},
      {"local t = {} for i = 1, 1024 do t[-i] = 1 end for i = 1, 900 do t[-i] = nil t[-i - 1024] = "
       "1 end",
       work},
      {"local t = {} for i = 1, 8000 do t[i * 4095] = 1 end", work},
      {"while true do self:find('everyone') end", work},
      {"for i = 1, 1e9 do self:hit{ damage = 1, knockback = i / 1e3 } end", work},
      {"local s = ('%c'):format(0)", "cannot hold the character 0"},
      {"local s = ('%5p'):format('')", "'%p' is not allowed"},
      {"self.gold = 0 / 0", "not a number"},
      {"self.note = '\\255'", "UTF-8"},
      {"error({})", "an error with no text"},
      {"counter = 1", "a script keeps no state"},
      {"data.items = 1", "read-only"},
      {"io.open('x')", "no global 'io'"},
      {"os.time()", "no global 'os'"},
      {"load('return 1')", "no global 'load'"},
      {"setmetatable({}, {})", "no global 'setmetatable'"},
      {"pcall(error)", "no global 'pcall'"},
      {"require 'p'", "belongs at the top"},
      {"self.stop()", "with a colon"},
      {"self.stop(data)", "an entity is needed"},
      {"room:lock()", "add kinds/room.toml"},
      {"self:call{ name = 'act' }", "calls its functions directly"},
  };
  for (const auto& [body, why] : cases) {
    Arena arena(Scripted(Acting("self.gold = 0 self.bag.axe = 1 self.hp = 5 " + body)));
    EXPECT_THAT(Act(arena), ElementsAre(AllOf(StartsWith("p.lua:2: "), HasSubstr(why)))) << body;
    EXPECT_EQ(arena.player().Get("gold"), 10) << body;
    EXPECT_EQ(ContentOf(arena.player(), "bag"), "{}") << body;
    EXPECT_EQ(arena.player().hp, 100) << body;
    arena.Step(3);
    EXPECT_THAT(Act(arena), IsEmpty()) << "the same failure is not noted again so soon";
  }
}

TEST(Sandbox, ATableThatCannotBeKeptUndoesTheWholeCall) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"self.bag.me = self.bag", "nested 16 deep"},
      {"self.bag.f = print", "not function"},
      {"self.bag.who = self", "not an entity"},
      {"self.bag = { [2] = 1 }", "no gap"},
      {"self.bag = { 1, a = 2 }", "must all be text"},
      {"local t = { 1 } for i = 1, 14 do t = { t, t, t, t } end self.bag = t", "in 'bag'"}};
  for (const auto& [body, why] : cases) {
    Arena arena(Scripted(Acting("self.gold = 0 " + body)));
    EXPECT_THAT(Act(arena),
                ElementsAre(AllOf(StartsWith("p.lua:1: in act: in 'bag': "), HasSubstr(why))))
        << body;
    EXPECT_EQ(arena.player().Get("gold"), 10) << body;
  }
}

TEST(Sandbox, WhatAScriptHoardsIsDroppedAndItRunsAgain) {
  Arena arena(Scripted(
      "local hoard = {}\n" +
      Acting("for i = 1, 25 do hoard[#hoard + 1] = ('x'):rep(8000) end self.gold = #hoard")));
  std::vector<std::string> notes;
  for (int calls = 0; calls < 80 && notes.empty(); ++calls) notes = Act(arena);
  EXPECT_THAT(notes, ElementsAre("p.lua:3: a room's scripts hold at most 4 MiB"));
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(arena.player().Get("gold"), 25);
  EXPECT_LT(arena.room().scripts()->bytes(), 1 << 20);
}

TEST(Sandbox, RunawayCallsLeaveSmallOnesAloneAndCostLittleOnceTheStepIsSpent) {
  TestGame game = Scripted(Acting("self.gold = 11"));
  game.kinds["rat"] = "script = 'rat.lua'\nstates.a.step = [{ do = 'call', name = 'spin' }]";
  game.files["rat.lua"] = "return { spin = function() while true do end end }";
  game.objects.assign(50, R"({"type": "rat", "x": 30, "y": 3})");
  Arena arena(game);
  EXPECT_THAT(Act(arena), ElementsAre(StartsWith("rat.lua:1: ")));
  EXPECT_EQ(arena.player().Get("gold"), 11);
}

TEST(Sandbox, AnEntityThatWasKeptIsSafeOnceItHasGoneAndItsSlotHasAnother) {
  TestGame game = Scripted("local kept\n" + Acting(R"(kept = kept or self:find("rat")[1]
    if kept.present then return kept:remove() end
    print(kept, kept == self:find("rat")[1])
    kept.hp = 0)"));
  game.kinds["rat"] = "hp = 5\n[states.a]";
  Arena arena(game);
  const uint32_t slot = arena.Spawn("rat", {9, 1}).slot;
  EXPECT_THAT(Act(arena), IsEmpty());
  arena.Step(2 * kHistorySteps);
  ASSERT_EQ(arena.Spawn("rat", {9, 1}).slot, slot);
  EXPECT_THAT(Act(arena), ElementsAre("p.lua:5: an entity that has gone false",
                                      StartsWith("p.lua:6: this entity has gone")));
  EXPECT_EQ(arena["rat"].hp, 5);
}

TEST(Sandbox, OrdinaryLuaWorksAndItsOrderIsFixed) {
  TestGame game = Scripted(Acting(R"lua(
    local keys = {}
    for key in pairs{ b = 1, a = 1, [2] = 1, [1.5] = 1, [true] = 1, ab = 1 } do keys[#keys + 1] = tostring(key) end
    for key, item in pairs(data.items) do keys[#keys + 1] = key .. item.price end
    for _, tag in ipairs(data.items.axe.tags) do keys[#keys + 1] = tag end
    local rows = { { 2, "x" }, { 1, "y" }, { 2, "a" }, { 1, "b" } }
    table.sort(rows, function(p, q) return p[1] < q[1] end)
    for _, row in ipairs(rows) do keys[#keys + 1] = row[2] end
    table.sort(rows, function() return true end)
    assert(#(" word"):rep(80):match("^%s*(.-)%s*$") == 399)
    for word in ("one two"):gmatch("%S+") do keys[#keys + 1] = word:upper() end
    keys[#keys + 1] = ("  pad  "):match("^%s*(.-)%s*$") .. utf8.len("é") .. next{ z = 1, y = 2 } .. type(self) .. tostring({})
    self.note = table.concat(keys, " ") .. (" %d %.1f"):format(math.floor(self.gold / 3), math.sqrt(2)))lua"));
  game.files["data/Items.toml"] = "bow.price = 7\naxe = { price = 5.0, tags = ['sharp'] }";
  Arena arena(game);
  EXPECT_THAT(Act(arena), IsEmpty());
  EXPECT_EQ(ContentOf(arena.player(), "note"),
            "1.5 2 a ab b true axe5 bow7 sharp y b x a ONE TWO pad1yentitytable 3 1.4");
}

TEST(Sandbox, CheckNamesWhatIsWrongWithAScriptAndWhere) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"return {\nact = function( end }", "p.lua:2: <name> or '...' expected"},
      {"local a = 1", "p.lua:1: a script must end by returning a table"},
      {"return { act = print,\non_hti = function() end }", "p.lua:2: unknown handler 'on_hti'"},
      {"\nwhile true do end", "p.lua:2: this call does more work"},
      {"\nlocal x = math.random()", "p.lua:2: there is no room while a file loads"},
      {"\nrequire 'p'", "p.lua:2: 'p.lua' requires itself"},
      {"\nrequire 'lost'", "p.lua:2: cannot read"},
      {"require '../../x'", "must be a .lua file inside the game's folder"},
      {"\n-- caf\xE9", "p.lua:2: this is not UTF-8 text"},
      {"\nlocal s = 'a\\000'", "p.lua:2: a string cannot hold the character 0"},
      {"\x1BLua", "p.lua:1: this is not UTF-8 text"},
      {"return { Act = 5 }", "unknown function 'act'"}};
  for (const auto& [script, problem] : cases)
    EXPECT_THAT(Scripted(script).Check(), testing::Contains(HasSubstr(problem))) << script;
  EXPECT_THAT(Scripted("\xEF\xBB\xBFlocal s = '\\\\0\\010'\r\nfunction helper() end\r\nreturn { "
                       "ACT = helper }\r\n")
                  .Check(),
              IsEmpty());
}

}  // namespace
}  // namespace statecraft
