#include <gmock/gmock.h>

#include "proto/play.pb.h"
#include "shared/protocol/input_runs.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

std::shared_ptr<const Game> Tapping() {
  return TestGame{.kinds = {{"player", R"toml(
      params.taps = 0
      states.a.step = [{ do = "add", param = "taps", when = "pressed(jump)" }, { do = "move", speed = 2 }])toml"}}}
      .Load();
}

TEST(Input, OneStepTapsAreEachAppliedOnceAtAnyRoundTripAndTwentyPercentLoss) {
  for (const int round_trip : {0, 200}) {
    Match match(Tapping(), {.faults = {milliseconds(round_trip / 2), {}, 0.2}});
    TestClient& client = match.Join();
    Random random(round_trip);
    for (int tap = 0; tap < 500; ++tap) {
      client->controls().Tap(0);
      match.Run(static_cast<int>(1 + random.Next() % 8));
    }
    match.Run(120);
    EXPECT_EQ(match.CharacterOf(client).Get("taps"), 500) << round_trip;
  }
}

TEST(Input, AStallAtEitherEndAfterOnePressGivesOneAction) {
  Match match(Tapping(), {.faults = {milliseconds(20)}});
  TestClient& client = match.Join();
  int presses = 0;
  for (bool* paused : {&match.paused, &client.paused}) {
    for (int delay = 0; delay < 5; ++delay) {
      client->controls().Tap(0);
      match.Run(delay);
      *paused = true;
      match.Run(18);
      *paused = false;
      match.Run(60);
      EXPECT_EQ(match.CharacterOf(client).Get("taps"), ++presses);
    }
  }
}

TEST(Input, SendingFasterFromTheFutureOrWithAHugeAxisGainsNoDistance) {
  const auto distance = [](int packets, uint32_t frames_apart, int32_t axis) {
    Match match(Tapping());
    RawClient client(match);
    client.Join();
    WordWriter run;
    for (const uint32_t word : {1, 4}) run.Put(word);
    run.PutSigned(axis);
    run.PutSigned(0);
    wire::Input input;
    input.mutable_runs()->Add(run.words().begin(), run.words().end());
    for (int step = 0; step < 300; ++step) {
      for (int i = 0; i < packets; ++i) {
        input.set_first_frame(input.first_frame() + frames_apart);
        client.Send(PacketType::kPlay, input);
      }
      match.Run(1);
    }
    EXPECT_EQ(match.Count(Drop::kTooFast) > 0, packets > 1);
    return FirstOf(match.room(), "player").body.feet.x - 2.5;
  };
  const double honest = distance(1, 1, 127);
  EXPECT_NEAR(honest, 10, 0.1);
  EXPECT_LE(distance(20, 1, 127), honest);
  EXPECT_LE(distance(1, 100'000, 127), honest);
  EXPECT_LE(distance(1, 1, INT32_MAX), honest);
  EXPECT_LE(distance(1, 1, std::bit_cast<int32_t>(NAN)), honest);
}

std::vector<uint32_t> Runs(std::initializer_list<InputRun> runs) {
  WordWriter out;
  for (const InputRun& run : runs) WriteRun(run, out);
  return {out.words().begin(), out.words().end()};
}

TEST(InputQueue, MergesABacklogKeepingTheNewestAxesAndEveryPress) {
  InputQueue queue;
  ASSERT_TRUE(queue.Receive(1, Runs({{{.pressed = 1, .stick_x = -9}, 20},
                                     {{.pressed = 1}, 20},
                                     {{.pressed = 3, .stick_x = 50}, 20}})));
  std::vector<int> presses;
  for (int step = 0; step < 6; ++step) {
    const InputFrame frame = queue.Next();
    EXPECT_EQ(frame.stick_x, 50);
    presses.push_back(frame.pressed);
  }
  EXPECT_THAT(presses, testing::ElementsAre(3, 1, 1, 0, 0, 0));
  EXPECT_EQ(queue.applied(), 60);
}

TEST(InputQueue, AStallLeavesNoLastingLag) {
  InputQueue queue;
  uint32_t sent = 30;
  ASSERT_TRUE(queue.Receive(1, Runs({{{}, sent}})));
  for (int step = 0; step < 60; ++step) {
    ASSERT_TRUE(queue.Receive(++sent, Runs({{}})));
    queue.Next();
  }
  EXPECT_EQ(queue.applied(), sent);
}

TEST(InputQueue, RepeatsHeldInputForAQuarterOfASecondAndThenLetsGo) {
  InputQueue queue;
  ASSERT_TRUE(queue.Receive(1, Runs({{{.held = 1, .pressed = 1, .stick_x = 127}}})));
  queue.Next();
  for (int step = 0; step < 15; ++step)
    EXPECT_TRUE(queue.Next() == InputFrame({.held = 1, .stick_x = 127}));
  EXPECT_TRUE(queue.Next() == InputFrame());
}

TEST(InputQueue, RefusesMalformedRuns) {
  InputQueue queue;
  EXPECT_FALSE(queue.Receive(1, std::vector<uint32_t>{0, 0}));
  EXPECT_FALSE(queue.Receive(1, std::vector<uint32_t>{1, 4, 2}));
  EXPECT_FALSE(queue.Receive(1, Runs({{{}, 100}, {{}, 100}})));
  EXPECT_FALSE(queue.Receive(UINT32_MAX, Runs({{{}, 2}})));
  queue.Next();
  EXPECT_EQ(queue.applied(), 0);
}

}  // namespace
}  // namespace statecraft
