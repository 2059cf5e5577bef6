#include <gmock/gmock.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TestGame Undead(const std::string& player) {
  return {.rows = {"..P.b.g.l.r.....", std::string(16, '#')},
          .kinds = {{"undead", "abstract = true\nhp = 9\n[states.a]"},
                    {"bones", "extends = 'undead'"},
                    {"ghoul", "extends = 'undead'"},
                    {"lich", "extends = 'ghoul'"},
                    {"rat", "hp = 9\n[states.a]"},
                    {"player", player}}};
}

TEST(Groups, AnAbstractKindStandsForAllThatExtendItAndAnyOtherForItself) {
  Arena arena(Undead(R"toml(
      params = { all = 0, ghouls = 0, near = false }
      circles.dread = { radius = 3, who = "undead" }
      states.a.step = [
        { do = "set", param = "all", value = "count(undead)" },
        { do = "set", param = "ghouls", value = "count(ghoul)" },
        { do = "set", param = "near", value = "within(dread)" },
        { do = "heal", who = "undead", radius = 20, amount = 1 },
      ])toml"));
  for (const char* kind : {"bones", "ghoul", "lich", "rat"}) arena[kind].hp = 1;
  arena.Step();
  EXPECT_EQ(arena.player().Get("all"), 3);
  EXPECT_EQ(arena.player().Get("ghouls"), 1);
  EXPECT_EQ(arena.player().Get("near"), 1);
  EXPECT_THAT((std::array{arena["bones"].hp, arena["ghoul"].hp, arena["lich"].hp, arena["rat"].hp}),
              ElementsAre(2, 2, 2, 1));
}

TEST(Groups, AQuestionThatNoneOfAFamilyCouldAnswerIsAnError) {
  EXPECT_THAT(
      Undead("params.mana = 0\nstates.a.step = [{ do = 'stop', when = 'any(undead, mana > 0)' }]")
          .Check(),
      ElementsAre(HasSubstr("'undead' has no parameter 'mana'")));
}

TEST(Groups, AKindWithATeamsNameIsWarnedOf) {
  TestGame game = Undead("[states.a]");
  game.settings = "teams = ['living', 'undead']";
  EXPECT_THAT(game.Check(), ElementsAre(HasSubstr("'undead' does not mean the kind")));
}

TEST(Groups, ATeleportThatLeadsNowhereIsWarnedOf) {
  TestGame game = Undead("[states.a]");
  game.kinds["rat"] = "body = 'fixed'\nstates.a.step = [{ do = 'teleport', who = 'players' }]";
  EXPECT_THAT(game.Check(), ElementsAre(HasSubstr("this rat has no property 'destination'")));
}

}  // namespace
}  // namespace statecraft
