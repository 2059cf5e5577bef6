#include <gtest/gtest.h>

#include "tests/support/gnats.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

// A client with far more in view than any snapshot holds.
class Swarmed : public testing::Test {
 public:
  struct Figures {
    double bytes_per_second = 0;
    /// Of snapshots on arrival, in steps.
    uint32_t worst_age = 0;
  };

  void Start(const MatchOptions& options) {
    match.emplace(Gnats(300).Load(), options);
    client = &match->Join();
  }
  Figures Play(int seconds) {
    Figures figures;
    client->bytes_down = 0;
    client->on_snapshot = [&](Client& it) {
      figures.worst_age = std::max(figures.worst_age, match->room().step() - it.replica().step());
    };
    match->Run(seconds * 60);
    figures.bytes_per_second = static_cast<double>(client->bytes_down) / seconds;
    client->on_snapshot = nullptr;
    return figures;
  }

  std::optional<Match> match;
  TestClient* client = nullptr;
};

TEST_F(Swarmed, TheRateBacksOffOnAFullLinkAndRecovers) {
  Start({.faults = {milliseconds(30)}});
  EXPECT_GT(Play(3).bytes_per_second, 30'000);
  client->down.faults().bytes_per_second = 8000;
  Play(8);
  const Figures squeezed = Play(60);
  EXPECT_GT(squeezed.bytes_per_second, 5000) << "it still uses the link";
  EXPECT_LT(squeezed.worst_age, 36) << "left alone, the queue would stay at 60 steps";
  client->down.faults().bytes_per_second = 0;
  Play(5);
  EXPECT_GT(Play(3).bytes_per_second, 30'000);
}

TEST_F(Swarmed, LossAndJitterAloneOrALongerPathDoNotSlowIt) {
  Start({.faults = {milliseconds(30), milliseconds(40), 0.1}});
  EXPECT_GT(Play(30).bytes_per_second, 28'000);
  client->down.faults() = client->up.faults() = {milliseconds(200)};
  Play(10);
  EXPECT_GT(Play(5).bytes_per_second, 30'000);
}

TEST_F(Swarmed, TheCapHoldsAndIsFilledNearestFirstWithNoneStarved) {
  Start({.host = {.client_bytes_per_second = 5000}});
  Play(15);
  EXPECT_NEAR(Play(10).bytes_per_second, 4500, 500);
  std::map<uint32_t, int> updates = CountUpdates(*match, *client, 30 * 60);
  for (uint32_t id = 1; id <= 300; ++id) ASSERT_GT(updates[id], 0) << id;
  EXPECT_GT(updates[1], 3 * updates[300]);
}

}  // namespace
}  // namespace statecraft
