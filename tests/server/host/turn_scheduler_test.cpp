#include <gtest/gtest.h>

#include "tests/support/match.h"

namespace statecraft {
namespace {

// Drives the shard as a worker does, once the joins have died down.
int WakeUpsInASnapshot(Match& match) {
  match.Run(2 * kStepsPerSecond);
  Shard& shard = match.shard();
  const Time end = shard.NextDue() + kStepDuration * kStepsPerSnapshot - kStepDuration / 8;
  int wake_ups = 0;
  for (; shard.NextDue() < end; ++wake_ups) shard.Advance(shard.NextDue());
  return wake_ups;
}

int WakeUpsFor(int rooms, int seats) {
  Match match(RoomsOf(seats));
  for (int room = 0; room < rooms; ++room) match.Join({.room = std::to_string(room)});
  return WakeUpsInASnapshot(match);
}

TEST(TurnScheduler, SmallRoomsShareAWakeUpAndLargeOnesAreSpreadOut) {
  EXPECT_EQ(WakeUpsFor(8, 16), 1);
  EXPECT_EQ(WakeUpsFor(7, 100), 3);
  EXPECT_EQ(WakeUpsFor(10, 512), 8);
}

TEST(TurnScheduler, AWorkerAlsoWakesBetweenTurnsWhileItIsPinged) {
  Match match(RoomsOf(4));
  match.Join()->set_inspecting(true);
  EXPECT_EQ(WakeUpsInASnapshot(match), 2);
}

}  // namespace
}  // namespace statecraft
