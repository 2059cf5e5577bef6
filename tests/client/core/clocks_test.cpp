#include <gtest/gtest.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

// Draws at 144 frames a second, while snapshots come from a server whose clock runs at `pace`.
class Screen {
 public:
  Screen(const LinkFaults& faults, double pace) : link_(faults, 1), pace_(pace) {}

  Link& link() { return link_; }
  const DrawClocks& clocks() const { return clocks_; }
  double delay() const { return server_step_ - clocks_.others(); }
  bool server_paused = false;
  /// Of the others' clock, as a share of real time, since the last call to Run began.
  double slowest = 0;
  double fastest = 0;

  void Run(double seconds) {
    constexpr double kFrame = 1.0 / 144;
    slowest = 9;
    fastest = 0;
    for (int frame = 0; frame < seconds / kFrame; ++frame) {
      now_ += FromSeconds(kFrame);
      if (!server_paused) server_step_ += kFrame * kStepsPerSecond * pace_;
      while (sent_ + kStepsPerSnapshot <= server_step_)
        link_.Send(AsBytes(std::to_string(sent_ += kStepsPerSnapshot)), now_);
      while (const auto snapshot = link_.Receive(now_)) {
        const auto step = static_cast<uint32_t>(std::stoul(std::string(AsText(*snapshot))));
        if (step > newest_) clocks_.OnSnapshot(newest_ = step, now_);
      }
      const DrawClocks before = clocks_;
      clocks_.Advance(now_);
      ASSERT_GE(clocks_.own(), before.own());
      ASSERT_GE(clocks_.own(), clocks_.others());
      ASSERT_LE(clocks_.own(), newest_);
      const double rate = (clocks_.others() - before.others()) / (kFrame * kStepsPerSecond);
      slowest = std::min(slowest, rate);
      fastest = std::max(fastest, rate);
    }
  }

 private:
  Link link_;
  double pace_;
  DrawClocks clocks_;
  Time now_;
  double server_step_ = 0;
  uint32_t sent_ = 0;
  uint32_t newest_ = 0;
};

TEST(DrawClocks, AfterAStallOnAJitteryLinkNoFrameFreezesOrReverses) {
  Screen screen({milliseconds(40), milliseconds(30)}, 1);
  screen.Run(5);
  screen.link().faults().loss = 1;
  screen.Run(1);
  EXPECT_EQ(screen.slowest, 0) << "a starved client holds its pose";
  screen.link().faults().loss = 0;
  screen.Run(1);
  screen.Run(60);
  EXPECT_GT(screen.slowest, 0.85);
  EXPECT_LT(screen.fastest, 1.15);
}

TEST(DrawClocks, TheDelayFollowsTheLink) {
  Screen screen({milliseconds(20)}, 1);
  screen.Run(5);
  const double calm = screen.delay();
  EXPECT_LT(calm, 6);
  screen.link().faults().jitter = milliseconds(100);
  screen.Run(10);
  EXPECT_GT(screen.delay(), calm + 4);
  EXPECT_GE(screen.clocks().gap(), 1);
  screen.link().faults().jitter = {};
  screen.Run(15);
  EXPECT_NEAR(screen.delay(), calm, 0.5);
}

TEST(DrawClocks, AClockThatIsOnePercentOffKeepsItsDelay) {
  for (const double pace : {0.99, 1.01}) {
    Screen screen({milliseconds(20), milliseconds(5)}, pace);
    screen.Run(5);
    screen.Run(300);
    EXPECT_LT(screen.delay(), 8) << pace;
    EXPECT_GT(screen.slowest, 0.85) << pace;
  }
}

TEST(DrawClocks, TheDelayRecoversFromAServerPauseAndCatchUpIsCapped) {
  Match match(TestGame().Load(), {.faults = {milliseconds(30)}});
  TestClient& client = match.Join();
  match.Run(300);
  const auto delay = [&] { return match.room().step() - client->clocks().others(); };
  const double before = delay();
  const uint32_t step = match.room().step();
  match.paused = true;
  match.Run(120);
  match.paused = false;
  match.Run(1);
  EXPECT_LE(match.room().step(), step + 16);
  match.Run(240);
  EXPECT_NEAR(delay(), before, 1);
  for (int frame = 0; frame < 120; ++frame) {
    const double clock = client->clocks().others();
    match.Run(1);
    ASSERT_NEAR(client->clocks().others() - clock, 1, 0.11);
  }
}

}  // namespace
}  // namespace statecraft
