#include <gmock/gmock.h>

#include "client/load/bot.h"
#include "client/load/capacity.h"
#include "client/load/report.h"
#include "tests/support/folders.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// A bot that borrows the links of a client that never speaks.
class BotInAMatch : public testing::Test {
 public:
  BotInAMatch() { link.paused = true; }

  void Play(int seconds, Duration turns_late = {}) {
    for (uint32_t step = 0; step < seconds * kStepsPerSecond; ++step) {
      match.Run(1);
      while (auto datagram = link.down.Receive(match.now())) player.Receive(*datagram, match.now());
      if (step % kStepsPerSnapshot == 0) player.TakeTurn(match.now() - turns_late, match.now());
    }
  }
  void Stall(int seconds) {
    match.paused = true;
    Play(seconds);
    match.paused = false;
  }

  Match match{LoadFromSource("shared/games/platformer")};
  TestClient& link = match.Connect();
  BotRole role;
  Tally tally;
  Bot player{role, 0, 1, link, tally};
};

TEST_F(BotInAMatch, ASteadyServerGivesSteadyFigures) {
  Play(20);
  player.Finish(match.now());
  EXPECT_EQ(tally.joined, 1);
  EXPECT_EQ(tally.failed(), 0);
  EXPECT_NEAR(tally.PerPlayerSecond(tally.snapshots), 30, 0.2);
  EXPECT_LT(tally.latency.PercentileMs(0.99), 120);
  EXPECT_FALSE(WhyInvalid(tally));
}

TEST_F(BotInAMatch, ThePartOfATurnBeforeTheEndAddsNoPlayers) {
  Play(2);
  const double played = tally.played_seconds;
  player.Finish(match.now() + milliseconds(30));
  EXPECT_GT(played, 1);
  EXPECT_EQ(tally.played_seconds, played);
}

TEST_F(BotInAMatch, ATwoSecondStallInTwentyShowsInTheNinetyNinthPercentile) {
  Play(9);
  Stall(2);
  Play(9);
  player.Finish(match.now());
  EXPECT_EQ(tally.failed(), 0);
  EXPECT_GT(tally.latency.PercentileMs(0.99), 1500);
  EXPECT_LT(tally.latency.PercentileMs(0.5), 150);
  EXPECT_GT(tally.gaps.max_ms(), 1900);
  EXPECT_FALSE(WhyInvalid(tally));
  EXPECT_THAT(Thresholds{.latency_ms = 100}.BrokenBy(tally), ElementsAre(HasSubstr("p99 latency")));
}

TEST_F(BotInAMatch, AStallThatLastsToTheEndShowsToo) {
  Play(9);
  Stall(2);
  player.Finish(match.now());
  EXPECT_GT(tally.latency.PercentileMs(0.99), 1500);
}

TEST_F(BotInAMatch, AStarvedGeneratorMakesTheRunInvalid) {
  Play(5, milliseconds(40));
  EXPECT_THAT(WhyInvalid(tally).value_or(""), HasSubstr("could not keep its schedule"));
}

TEST(Bots, GetPastALobby) {
  Match match(LoadFromSource("shared/games/siege"));
  for (uint64_t seed = 0; seed < 4; ++seed) match.Join({.before_frame = RandomPlay(seed)});
  match.Run(40 * 60);
  EXPECT_GE(match.room().own()->Get("wave"), 1);
}

Tally Second(uint32_t players, int latency_ms) {
  Tally tally{.played_seconds = 1.0 * players, .snapshots = uint64_t{30} * players};
  tally.latency.Add(milliseconds(latency_ms), tally.snapshots);
  return tally;
}

TEST(Histogram, GivesPercentilesWithinTwoPercentAndMerges) {
  Histogram low;
  Histogram high;
  for (int ms = 1; ms <= 1000; ++ms) (ms <= 500 ? low : high).Add(milliseconds(ms));
  low.Merge(high);
  for (const double share : {0.01, 0.5, 0.99})
    EXPECT_NEAR(low.PercentileMs(share), share * 1000, share * 20);
  EXPECT_EQ(low.PercentileMs(1), 1000);
}

TEST(CapacitySearch, StopsAtTheFirstLevelThatBreaksAThreshold) {
  CapacitySearch search(5000, 1000, {});
  Results results;
  for (const LoadStage& stage : search.stages()) {
    results.intervals.insert(results.intervals.end(), static_cast<size_t>(stage.seconds),
                             Second(stage.players, stage.players > 1000 ? 300 : 40));
    if (!search.Judge(results)) break;
  }
  EXPECT_EQ(search.capacity(), 1000);
  EXPECT_THAT(search.limit(), HasSubstr("at 1250 players, p99 latency"));
}

TEST(LoadReport, ReportsFromTwoMachinesMergeByTheirClocks) {
  const TempFolder folder;
  Results first{.started_at = 100, .intervals = {Second(90, 40), Second(90, 40)}, .connected = 90};
  const Results second{.started_at = 101, .intervals = {Second(10, 500)}, .connected = 10};
  folder.Write("second.json", ReportJson(second, {}));
  first.Merge(ReadReport(folder.path() / "second.json"));
  EXPECT_EQ(first.connected, 100);
  ASSERT_EQ(first.intervals.size(), 2);
  EXPECT_EQ(first.intervals[1].snapshots, 3000);
  EXPECT_NEAR(first.Total().latency.PercentileMs(0.99), 500, 10);
  EXPECT_NEAR(first.Total().latency.PercentileMs(0.5), 40, 1);
  folder.Write("other.json", "{}");
  EXPECT_THAT([&] { ReadReport(folder.path() / "other.json"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is not a report")));
}

TEST(LoadReport, AServersWordsStayTextInThePage) {
  Results results{.server = "<i>", .intervals = {Second(1, 40)}};
  results.intervals[0].failures["<script>go()</script>"] = 1;
  EXPECT_THAT(ReportHtml(results, {}),
              AllOf(HasSubstr("&lt;script>"), Not(HasSubstr("<script")), Not(HasSubstr("<i>"))));
}

TEST(Scenario, AFileGivesStagesRolesAndThresholds) {
  const TempFolder folder;
  folder.Write("load.toml", R"(
    stage = [{ players = 100, seconds = 10, ramp = true }, { players = 20, seconds = "5s", churn = "10%" }]
    bots = [{ share = 3 }, { latency = "80ms", loss = "2%" }]
    thresholds = { max_latency = "150ms" })");
  const Scenario scenario = ReadScenario(folder.path() / "load.toml");
  EXPECT_EQ(scenario.At(5).players, 50);
  EXPECT_EQ(scenario.At(11).players, 20);
  EXPECT_DOUBLE_EQ(scenario.At(11).churn, 0.1);
  EXPECT_EQ(scenario.thresholds.latency_ms, 150);
  int lossy = 0;
  for (uint32_t bot = 0; bot < 100; ++bot) lossy += scenario.RoleOf(bot).faults.loss > 0 ? 1 : 0;
  EXPECT_NEAR(lossy, 25, 2);
}

TEST(Scenario, EachMistakeIsNamed) {
  const TempFolder folder;
  folder.Write("load.toml", "[[stage]]\nplayer = 5\nseconds = 3\n[[bots]]\nlatency = 80\n");
  EXPECT_THAT([&] { ReadScenario(folder.path() / "load.toml"); },
              ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr("load.toml:2"), HasSubstr("load.toml:5"), HasSubstr("80ms"))));
}

}  // namespace
}  // namespace statecraft
