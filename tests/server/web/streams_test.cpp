#include "server/web/streams.h"

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/stream/flight_window.h"
#include "tests/support/match.h"

namespace statecraft {
namespace {

// Streams for two workers, with one client at the end of a socket pair.
class OneStream : public testing::Test {
 public:
  OneStream() {
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
    WebSocketCodec early(WebSocketCodec::Role::kClient);
    early.Write(AsBytes("early"));
    streams.Add({ends[0], early.output(),
                 std::shared_ptr<void>(nullptr, [end = ends[0]](void*) { close(end); })},
                {7}, {}, now);
    const std::vector<Streams::Stray> strays = streams.TakeStrays(0);
    route = strays.at(0).route;
  }
  ~OneStream() override { close(ends[1]); }

  /// Returns how many messages the server then reads.
  size_t Say(int times) {
    for (int i = 0; i < times; ++i) client.Write(AsBytes("x"));
    send(ends[1], client.output().data(), client.output().size(), MSG_NOSIGNAL);
    client.output().clear();
    MessageBatch messages;
    streams.Read(route.stream, messages, now);
    return messages.size();
  }

  std::array<int, 2> ends{};
  Time now = Time() + std::chrono::hours(1);
  Streams streams{2, 1};
  WebSocketCodec client{WebSocketCodec::Role::kClient};
  Route route;
};

TEST_F(OneStream, IsReadByTheWorkerThatItsLastMessageWasFor) {
  EXPECT_EQ(route.remote, Ip{7});
  EXPECT_TRUE(streams.full());
  const auto ready = [&](size_t worker) {
    Ring<uint32_t> ring;
    std::vector<uint32_t> numbers;
    for (streams.Ready(worker, ring); !ring.empty(); ring.Pop()) numbers.push_back(ring.front());
    return numbers;
  };
  send(ends[1], "\x82", 1, 0);
  EXPECT_THAT(ready(0), testing::ElementsAre(route.stream));
  streams.Pass(1, AsBytes("yours"), route);
  EXPECT_THAT(ready(0), testing::IsEmpty());
  EXPECT_THAT(ready(1), testing::UnorderedElementsAre(route.stream, Streams::kStrays));
}

TEST_F(OneStream, IsReadToItsEndWhenAllHasComeAtOnce) {
  for (int i = 0; i < 20; ++i) client.Write(AsBytes(std::string(1000, 'x')));
  send(ends[1], client.output().data(), client.output().size(), 0);
  shutdown(ends[1], SHUT_WR);
  MessageBatch messages;
  for (Ring<uint32_t> ready; streams.Ready(0, ready), !ready.empty();) {
    for (; !ready.empty(); ready.Pop()) streams.Read(ready.front(), messages, now);
  }
  EXPECT_EQ(messages.size(), 20);
  EXPECT_EQ(streams.size(), 0);
}

TEST_F(OneStream, IsClosedWhenIdleAndItsNumberThenReachesNobody) {
  const auto answer = [&](PacketType type) {
    return streams.Write(route.stream, std::array{static_cast<uint8_t>(type)});
  };
  EXPECT_TRUE(answer(PacketType::kPlay));
  streams.CloseIdle(now += Streams::kIdleLimit);
  // Anybody can send bytes, and be sent a challenge.
  now += Streams::kIdleLimit;
  EXPECT_EQ(Say(2), 2);
  EXPECT_TRUE(answer(PacketType::kChallenge));
  streams.CloseIdle(now);
  EXPECT_EQ(streams.size(), 0);
  streams.Add({ends[1]}, {8}, {}, now);
  EXPECT_EQ(streams.size(), 1);
  EXPECT_FALSE(streams.Write(route.stream, AsBytes("gone")));
  streams.CloseAll();
}

TEST_F(OneStream, IsClosedIfItFloods) {
  size_t read = 0;
  for (int i = 0; i < 40; ++i) read += Say(500);
  EXPECT_EQ(streams.size(), 0);
  EXPECT_NEAR(read, Streams::kFrames.burst, 500);
}

TEST_F(OneStream, ThatIsNotReadLosesMessagesUntilItIs) {
  int taken = 0;
  while (taken < 100'000 && streams.Write(route.stream, AsBytes(std::string(1000, 'x')))) ++taken;
  EXPECT_LT(taken, 1000);
  for (std::array<char, 4096> bytes{}; recv(ends[1], bytes.data(), bytes.size(), 0) > 0;) continue;
  EXPECT_TRUE(streams.Write(route.stream, AsBytes("again")));
}

TEST(SlowStream, IsSentFewerSnapshotsAndAllOfThemOnceItAnswers) {
  Match match(TestGame().Load());
  TestClient& client = match.Connect();
  client.route.stream = 1;
  int snapshots = 0;
  client.on_snapshot = [&](Client&) { ++snapshots; };
  const auto sent_in = [&](int seconds) {
    snapshots = 0;
    match.Run(seconds * int{kStepsPerSecond});
    return snapshots;
  };
  sent_in(1);
  EXPECT_EQ(sent_in(2), 60);
  client.passes = [](Bytes) { return false; };
  EXPECT_THAT(sent_in(2),
              testing::AllOf(testing::Ge(10), testing::Le(FlightWindow::kMostInFlight + 1)));
  EXPECT_LE(sent_in(2), 2);
  client.passes = nullptr;
  sent_in(2);
  EXPECT_EQ(sent_in(2), 60);
  // A long path is not a slow one.
  client.up.faults().latency = client.down.faults().latency = std::chrono::milliseconds(200);
  sent_in(10);
  EXPECT_EQ(sent_in(2), 60);
}

}  // namespace
}  // namespace statecraft
