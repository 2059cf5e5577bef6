#include "server/capacity/fair_queue.h"

#include <gtest/gtest.h>

#include "tests/support/property.h"

namespace statecraft {
namespace {

TEST(FairQueue, RoomsThatAlwaysWantMoreGetTheSameTimeWhateverTheirPieces) {
  ForAllSeeds(50, [](Random& random) {
    constexpr std::chrono::microseconds kLongest{8000};
    FairQueue queue;
    std::vector<FairQueue::Tag> tags(2 + random.Next() % 20);
    std::vector<Duration> pieces(tags.size());
    std::vector<Duration> had(tags.size());
    for (size_t room = 0; room < tags.size(); ++room) {
      pieces[room] = kLongest / (1 + random.Next() % 100);
      queue.Push(room, tags[room]);
    }
    for (int turn = 0; turn < 5000; ++turn) {
      const uint64_t room = queue.Pop();
      had[room] += pieces[room];
      queue.Charge(tags[room], pieces[room]);
      queue.Push(room, tags[room]);
    }
    EXPECT_LE(std::ranges::max(had) - std::ranges::min(had), kLongest);
  });
}

}  // namespace
}  // namespace statecraft
