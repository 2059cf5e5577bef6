#include <gtest/gtest.h>

#include <set>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

TEST(Extensions, ARefFromAnotherMapFindsNobodyButTheRoom) {
  TestGame game{.settings = "maps = ['cave.tmj']",
                .rows = {"P" + std::string(200, 'g'), std::string(201, '#')},
                .kinds = {{"gnat", "[states.a]"}}};
  game.files["cave.tmj"] = TestGame().Map();
  Arena arena(game);
  // A room's machine that comes with a reload is not in the first slot.
  game.kinds["room"] = "[states.a]";
  arena.room().Reload(game.Load());
  const std::vector<Entity> before(arena.room().entities().begin(), arena.room().entities().end());

  Room& room = arena.player().room();
  room.Travel({.map = 1}, true);
  arena.Step();
  ASSERT_LT(room.entities().size(), 3);
  for (const Entity& old : before)
    EXPECT_EQ(room.Find(old.ref()), old.kind->is_room ? room.own() : nullptr);
}

TEST(Extensions, ASenseGetsWhatItAsksForAndNothingByItsName) {
  Registry registry = BuiltIns();
  registry.AddCondition("target_locked", [](Entity& /*self*/) { return false; });
  registry.AddCondition("hunting", [](Entity& self) { return self.target.id != 0; })
      .Need(Feature::kTarget);
  const auto watching = [](const std::string& sense) {
    return "hp = 1\nstates.a.transitions = [{ to = 'b', when = '" + sense + "' }]\n[states.b]";
  };
  Arena arena(
      TestGame{.rows = {"P.t.h", "#####"},
               .kinds = {{"turret", watching("target_locked")}, {"hound", watching("hunting")}}}
          .Load(registry));
  arena.Step(2);
  EXPECT_TRUE(arena["turret"].kind->circles.empty());
  EXPECT_EQ(StateName(arena["hound"]), "b");
}

TEST(Extensions, AnActionCanVisitAGroupInAnArea) {
  Arena arena(TestGame{.rows = {"P.g.g.....g", "###########"},
                       .kinds = {{"goblin", "hp = 1\n[states.a]"}}});
  Entity& self = arena.player();
  std::set<float> found;
  self.room().ForEachAt(self, {Who::Type::kEnemies}, Box::Around(self.body.feet, {5, 5}),
                        [&](Entity& other) { found.insert(other.body.feet.x); });
  EXPECT_EQ(found, (std::set{2.5F, 4.5F}));
}

}  // namespace

}  // namespace statecraft
