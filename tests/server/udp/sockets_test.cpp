// What only real sockets can show. All of it stays on loopback.
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <gmock/gmock.h>

#include "client/native/udp_client.h"
#include "server/host/host.h"
#include "server/udp/batch_socket.h"
#include "server/udp/workers.h"
#include "shared/platform/host_names.h"
#include "tests/support/eventually.h"
#include "tests/support/heap.h"
#include "tests/support/match.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

using asio::ip::make_address;
using asio::ip::udp;

class Socket {
 public:
  explicit Socket(const std::string& address) : socket_(io_, {make_address(address), 0}) {
    socket_.non_blocking(true);
  }

  void Send(Bytes datagram, const udp::endpoint& to) {
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), to);
  }
  /// Empty if nothing has arrived.
  std::vector<uint8_t> Receive() {
    std::vector<uint8_t> datagram(kLargestDatagram);
    std::error_code none;
    datagram.resize(socket_.receive_from(asio::buffer(datagram), from, 0, none));
    return datagram;
  }

  udp::endpoint from;

 private:
  asio::io_context io_;
  udp::socket socket_;
};

class RealServer : public testing::Test {
 public:
  RealServer() {
    workers.Start([this](uint8_t index, DatagramSink& sink) {
      return std::make_unique<Shard>(server, server.mailboxes, index, sink);
    });
  }

  udp::endpoint At(const std::string& address) const {
    return {make_address(address), workers.port()};
  }
  HostPort address() const { return {"127.0.0.1", workers.port()}; }

  Host server{std::make_shared<const GameVersion>(RoomsOf(4)),
              {.workers = 2, .identity = KeyPair::Generate()}};
  Workers workers{server.settings.workers, "", 0};
};

// A client whose socket can be swapped for another.
struct Roamer final : CopyingSink {
  explicit Roamer(udp::endpoint server_address) : server(std::move(server_address)) {}

  void Take(const Route& /*route*/, std::vector<uint8_t> datagram) override {
    last_sent = std::move(datagram);
    socket->Send(last_sent, server);
  }
  /// Until the server has applied that many more frames.
  void Play(uint32_t frames) {
    Eventually("the server", [this, goal = client.frames() + frames] {
      for (std::vector<uint8_t> datagram; !(datagram = socket->Receive()).empty();)
        client.Receive(datagram, Clock::now());
      client.Update(Clock::now());
      return client.applied_frames() >= goal;
    });
  }

  udp::endpoint server;
  std::optional<Socket> socket{"127.0.0.1"};
  std::vector<uint8_t> last_sent;
  Client client{{}, *this};
};

TEST_F(RealServer, PlayGoesOnFromANewPortAndAddressAndAReplayFromAThirdRedirectsNothing) {
  Roamer roamer(At("127.0.0.1"));
  roamer.Play(10);
  const uint32_t id = roamer.client.replica().own()->id;
  Socket third("127.0.0.3");
  for (const char* source : {"127.0.0.1", "127.0.0.2"}) {
    roamer.socket.emplace(source);
    roamer.Play(10);
    const std::vector<uint8_t> seen = roamer.last_sent;
    roamer.Play(10);
    third.Send(seen, roamer.server);
    roamer.Play(10);
  }
  EXPECT_TRUE(third.Receive().empty());
  EXPECT_EQ(roamer.client.replica().own()->id, id);
  EXPECT_EQ(server.directory.occupancy().players, 1);
  EXPECT_GE(workers.Stop().address_changes, 1);
}

TEST_F(RealServer, AHundredThousandHellosGetNoLargerRepliesKeepNoStateAndLetAClientJoin) {
  Socket flooder("127.0.0.2");
  std::optional<UdpClient> honest;
  size_t heap = 0;
  for (int batch = 0; batch < 2000; ++batch) {
    for (int i = 0; i < 50; ++i)
      flooder.Send(Hello(kProtocolVersion, "", 50 * batch + i), At("127.0.0.1"));
    Eventually("the server", [&, left = 50]() mutable {
      for (std::vector<uint8_t> reply; !(reply = flooder.Receive()).empty(); --left)
        EXPECT_LE(reply.size(), kSmallestHello);
      return left == 0;
    });
    if (batch == 10) heap = HeapBytes();
    if (batch == 1500) {
      EXPECT_LE(HeapBytes(), heap + 16'384);
      honest.emplace(address(), ClientOptions());
    }
    if (honest) honest->Poll();
  }
  Eventually("the server", [&] {
    honest->Poll();
    return honest->client().joined();
  });
  EXPECT_EQ(server.directory.occupancy().players, 1);
}

TEST_F(RealServer, AWildcardServerAnswersEachOfItsAddressesAsItself) {
  for (const std::string address : {"127.0.0.1", "127.0.0.2", "::1"}) {
    std::optional<Socket> socket;
    try {
      socket.emplace(address == "::1" ? address : "127.0.0.1");
    } catch (const std::system_error&) {
      GTEST_SKIP() << "there is no IPv6 loopback";
    }
    socket->Send(Hello(kProtocolVersion), At(address));
    Eventually("the server", [&] { return !socket->Receive().empty(); });
    EXPECT_EQ(socket->from, At(address));
  }
}

// Most of its worth is under ThreadSanitizer.
TEST_F(RealServer, ChurnAcrossWorkersLeavesNoSeatOrRoomBehind) {
  Random random(1);
  std::array<std::optional<UdpClient>, 24> clients;
  int joins = 0;
  Eventually("the server", [&] {
    for (std::optional<UdpClient>& it : clients) {
      if (it) it->Poll();
      if (it && !it->client().ending() && it->client().applied_frames() < 2) continue;
      const Key player{static_cast<uint8_t>(random.Next() % 40)};
      it.emplace(address(),
                 ClientOptions{.room = std::string(random.Next() % 4, 'r'), .player_key = player});
      if (++joins % 50 == 0) server.SetBans({});
    }
    return joins >= 400;
  });
  Eventually("the server", [&] {
    bool settled = true;
    for (std::optional<UdpClient>& it : clients) {
      if (it) it->Poll();
      if (it && (it->client().ending() || it->client().joined())) it.reset();
      settled = settled && !it;
    }
    return settled && server.directory.occupancy().rooms == 0;
  });
  EXPECT_EQ(server.directory.occupancy().players, 0);
}

TEST(Sockets, WhatTheKernelDropsOrWillNotSendIsCounted) {
  const auto receiver = std::move(BatchSocket::OpenGroup("127.0.0.1", 0, 1)[0]);
  const auto sender = std::move(BatchSocket::OpenGroup("127.0.0.1", 0, 1)[0]);
  constexpr uint64_t kSent = 20'000;
  const Ip loopback = ParseIp("127.0.0.1").value();
  for (uint64_t i = 0; i < kSent; ++i)
    sender->Send({.remote = loopback, .port = receiver->port()}, 1000);
  sender->Send({.remote = loopback, .port = 0}, 1000);
  sender->Flush();
  EXPECT_EQ(std::tuple(sender->totals().datagrams, sender->totals().bytes, sender->totals().unsent),
            std::tuple(kSent, kSent * 1000, 1));
  uint64_t read = 0;
  Eventually("every datagram to be read or counted", [&] {
    while (const size_t count = receiver->Receive().size()) read += count;
    return read + receiver->totals().overflowed == kSent;
  });
  EXPECT_GT(receiver->totals().overflowed, 0);
}

}  // namespace
}  // namespace statecraft
