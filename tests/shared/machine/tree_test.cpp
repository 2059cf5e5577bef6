#include <gtest/gtest.h>

#include "tests/support/arena.h"

namespace statecraft {
namespace {

// `@x` in the tree is an action that emits the event x.
TestGame WithTree(std::string tree, const std::string& more = "") {
  for (size_t at = tree.find('@'); at != std::string::npos; at = tree.find('@')) {
    tree.replace(at, 2, std::string("{ do = 'emit', name = '") + tree[at + 1] + "' }");
  }
  return {
      .rows = {"P...t" + std::string(60, '.'), std::string(65, '#')},
      .kinds = {{"thing",
                 "params = { alert = false }\nclips = { Swing = '0.1s' }\n[states.think]\ntree = " +
                     tree + "\n" + more}}};
}

std::string TraceOf(Arena& arena, int steps) {
  arena.TakeTrace("thing");
  arena.Step(steps);
  return arena.TakeTrace("thing");
}

std::string TraceOf(const std::string& tree, int steps) {
  Arena arena(WithTree(tree));
  return TraceOf(arena, steps);
}

TEST(Tree, ASequenceGoesInOrderRemembersItsPlaceAndStopsAtAFailure) {
  const std::string tree =
      "{ sequence = [@a, { wait = '0.05s' }, @b, { condition = 'alert' }, @c] }";
  EXPECT_EQ(TraceOf(tree, 3), "!a");
  EXPECT_EQ(TraceOf(tree, 5), "!a !b !a");
}

TEST(Tree, ASelectorTakesTheFirstThatDoesNotFail) {
  EXPECT_EQ(TraceOf("{ selector = [{ condition = 'alert' }, { invert = @a }, @b, @c] }", 1),
            "!a !b");
}

TEST(Tree, ASelectorChecksHigherPrioritiesAgainAndHaltsTheRunningBranch) {
  Arena arena(WithTree(R"({ selector = [
    { sequence = [{ condition = "alert" }, @a] },
    { sequence = [@b, { do = "patrol", speed = 2 }] },
  ] })"));
  EXPECT_EQ(TraceOf(arena, 10), "!b");
  EXPECT_EQ(arena["thing"].body.velocity.x, 2);
  arena["thing"].Set("alert", 1);
  EXPECT_EQ(TraceOf(arena, 1), "!a");
  EXPECT_EQ(arena["thing"].body.velocity.x, 0) << "the halted patrol stops the body";
  arena["thing"].Set("alert", 0);
  EXPECT_EQ(TraceOf(arena, 10), "!b") << "the halted branch starts afresh";
}

TEST(Tree, HaltingDoesNotUndoWhatTheNewBranchDid) {
  Arena arena(WithTree(
      "{ selector = [{ do = 'dash', speed = 9, when = 'alert' }, { do = 'patrol', speed = 2 }] }"));
  arena.Step(5);
  arena["thing"].Set("alert", 1);
  arena.Step();
  EXPECT_EQ(arena["thing"].body.velocity.x, 9);
}

TEST(Tree, AParallelWaitsForAllOrRacesToTheFirst) {
  const std::string children =
      "parallel = [{ sequence = [{ wait = '0.05s' }, @a] }, { sequence = [{ wait = '0.1s' }, @b] "
      "}]";
  EXPECT_EQ(TraceOf("{ sequence = [{ " + children + " }, @c] }", 7), "!a !b !c");
  EXPECT_EQ(TraceOf("{ sequence = [{ race = true, " + children + " }, @c] }", 7), "!a !c");
}

TEST(Tree, ARepeatTakesOneStepForEachRound) {
  EXPECT_EQ(TraceOf("{ sequence = [{ repeat = @a, times = 3 }, @b, { wait = 9 }] }", 20),
            "!a !a !a !b");
  EXPECT_EQ(TraceOf("{ sequence = [{ repeat = @a }, @b] }", 4), "!a !a !a !a");
}

TEST(Tree, ACooldownFailsUntilItsTimeIsUp) {
  EXPECT_EQ(TraceOf("{ selector = [{ cooldown = '0.05s', run = @a }, @b] }", 7),
            "!a !b !b !a !b !b !a");
}

TEST(Tree, ARandomChoiceFollowsItsWeights) {
  const std::string trace = TraceOf("{ random = [@a, @b, @c], weights = [3, 1, 0] }", 2000);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(trace, 'a')), 1500, 80);
  EXPECT_EQ(std::ranges::count(trace, 'a') + std::ranges::count(trace, 'b'), 2000);
}

TEST(Tree, PlaysAnInnerStateToTheEndOfItsClip) {
  Arena arena(
      WithTree("{ sequence = [{ play = 'swing' }, @a, { play = 'rest' }, { wait = 9 }] }", R"(
    rest = {}
    swing = { clip = "Swing", loop = false, events = [{ at = "100%", event = "end" }] })"));
  EXPECT_EQ(TraceOf(arena, 6), "-rest +swing");
  EXPECT_EQ(TraceOf(arena, 1), "!end !a -swing +rest");
}

TEST(Tree, IsHaltedWhenItsStateIsLeft) {
  Arena arena(WithTree("{ sequence = [@a, { do = 'patrol', speed = 2 }] }", R"(
    transitions = [{ to = "away", after = "0.1s" }]
    [states.away]
    transitions = [{ to = "think", after = "0.1s" }])"));
  EXPECT_EQ(TraceOf(arena, 6), "!a -think +away");
  EXPECT_EQ(arena["thing"].body.velocity.x, 0);
  EXPECT_EQ(TraceOf(arena, 6), "-away +think !a");
}

}  // namespace
}  // namespace statecraft
