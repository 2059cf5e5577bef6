#include <gtest/gtest.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

TEST(Commands, AreAnsweredAndLimitedAndAFloodIsKicked) {
  Match match(LoadFromSource("shared/games/siege"), {.faults = {milliseconds(20), {}, 0.2}});
  TestClient& player = match.Join();
  TestClient& watcher = match.Join({.spectate = true});
  player->Command("choose", "mage");
  player->Command("restart");
  watcher->Command("ready");
  match.Run(120);
  EXPECT_EQ(player->bulletin().TakeAnswer()->refusal, "");
  EXPECT_EQ(player->bulletin().TakeAnswer()->refusal, "the siege is not over");
  EXPECT_EQ(watcher->bulletin().TakeAnswer()->refusal, "spectators cannot send commands");
  EXPECT_EQ(player->replica().own()->kind->name, "mage");

  player.SetLoss(0);
  for (int i = 0; i < 14; ++i) player->Command("choose", "monk");
  match.Run(60);
  std::map<std::string, int> answers;
  while (const auto answer = player->bulletin().TakeAnswer()) ++answers[answer->refusal];
  EXPECT_EQ(answers,
            (std::map<std::string, int>{{"", 10}, {"you are sending commands too fast", 4}}));
  for (int i = 0; i < 100; ++i) player->Command("x");
  match.Run(60);
  EXPECT_EQ(player->ending()->reason, Ending::Reason::kKicked);
}

}  // namespace
}  // namespace statecraft
