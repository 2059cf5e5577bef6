#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "proto/connection.pb.h"
#include "shared/key_file/key_file.h"
#include "shared/platform/files.h"
#include "shared/protocol/input_runs.h"
#include "shared/protocol/records.h"
#include "shared/transport/connection.h"
#include "shared/transport/link.h"
#include "tests/support/folders.h"
#include "tests/support/property.h"

namespace statecraft {
namespace {

using std::chrono::milliseconds;

std::string Unhex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

void CheckVector(const std::string& file) {
  const auto vector =
      nlohmann::json::parse(ReadFile(*SamplesFolder() / "noise" / file, 1 << 20))["vectors"][0];
  const auto pair = [&](const char* name) {
    return KeyPair::FromSecret(*KeyFromHex(vector[name].get<std::string>()));
  };
  const auto part = [&](size_t index, const char* name) {
    return Unhex(vector["messages"][index][name]);
  };

  const NoiseInitiator initiator(Unhex(vector["init_prologue"]), pair("init_ephemeral"),
                                 part(0, "payload"));
  EXPECT_EQ(initiator.message(), part(0, "ciphertext"));
  const auto reply = NoiseRespond(Unhex(vector["resp_prologue"]), pair("resp_static"),
                                  pair("resp_ephemeral"), initiator.message(), part(1, "payload"));
  ASSERT_TRUE(reply);
  EXPECT_EQ(reply->message, part(1, "ciphertext"));
  EXPECT_EQ(reply->handshake.payload, part(0, "payload"));
  const auto finished = initiator.Finish(reply->message);
  ASSERT_TRUE(finished);
  EXPECT_EQ(finished->payload, part(1, "payload"));
  EXPECT_EQ(finished->server_key, pair("resp_static").published);
  EXPECT_EQ(ToHex(finished->hash), vector.value("handshake_hash", ToHex(reply->handshake.hash)));

  ASSERT_GE(vector["messages"].size(), 4);
  for (size_t i = 2; i < vector["messages"].size(); ++i) {
    const std::string plain = part(i, "payload");
    std::vector<uint8_t> buffer(plain.begin(), plain.end());
    buffer.resize(plain.size() + kTagBytes);
    Encrypt((i % 2 == 0 ? *finished : reply->handshake).send_key, i / 2 - 1, {}, buffer);
    EXPECT_EQ(AsText(buffer), part(i, "ciphertext"));
    EXPECT_TRUE(
        Decrypt((i % 2 == 0 ? reply->handshake : *finished).receive_key, i / 2 - 1, {}, buffer));
  }
}

TEST(Noise, ReproducesTheCacophonyVector) {
  if (!SamplesFolder()) GTEST_SKIP() << "STATECRAFT_SAMPLES is not set";
  CheckVector("cacophony.json");
}

TEST(Noise, ReproducesTheSnowVector) {
  if (!SamplesFolder()) GTEST_SKIP() << "STATECRAFT_SAMPLES is not set";
  CheckVector("snow.json");
}

TEST(Noise, RefusesADamagedReplyAndAWeakKey) {
  const NoiseInitiator initiator("p", KeyPair::Generate());
  const std::string reply =
      NoiseRespond("p", KeyPair::Generate(), KeyPair::Generate(), initiator.message(), "x")
          ->message;
  for (size_t i = 0; i < reply.size(); ++i) {
    std::string damaged = reply;
    damaged[i] ^= 1;
    EXPECT_FALSE(initiator.Finish(damaged)) << i;
    EXPECT_FALSE(initiator.Finish(reply.substr(0, i))) << i;
  }
  EXPECT_TRUE(initiator.Finish(reply));
  EXPECT_FALSE(
      NoiseRespond("p", KeyPair::Generate(), KeyPair::Generate(), std::string(32, '\0'), ""));
}

struct CipherPair {
  Key up = RandomKey();
  Key down = RandomKey();
  PacketCipher client{{up, down}, 7};
  PacketCipher server{{down, up}, std::nullopt};

  std::vector<uint8_t> Seal() {
    std::array<uint8_t, kLargestDatagram> buffer{};
    const size_t size = client.Seal(PacketType::kPlay, wire::Goodbye(), buffer);
    return {buffer.begin(), buffer.begin() + static_cast<ptrdiff_t>(size)};
  }
  bool Opens(std::vector<uint8_t> datagram) { return server.Open(datagram).has_value(); }
};

TEST(PacketCipher, OpensEachPacketOnceInAnyOrder) {
  CipherPair pair;
  const auto first = pair.Seal();
  const auto second = pair.Seal();
  EXPECT_TRUE(pair.Opens(second));
  EXPECT_TRUE(pair.Opens(first));
  EXPECT_FALSE(pair.Opens(first));
  EXPECT_FALSE(pair.Opens(second));
}

TEST(PacketCipher, AForgeryDoesNotMoveTheWindow) {
  CipherPair pair;
  const auto packet = pair.Seal();
  for (size_t i = 0; i < packet.size(); ++i) {
    auto forged = packet;
    forged[i] ^= 0x40;
    EXPECT_FALSE(pair.Opens(forged)) << i;
  }
  EXPECT_TRUE(pair.Opens(packet));
}

TEST(PacketCipher, CrossesTheWrapOfItsShortNumber) {
  CipherPair pair;
  const auto first = pair.Seal();
  for (int i = 1; i < 140'000; ++i) {
    const auto packet = pair.Seal();
    if (i % 1024 == 1023) {
      ASSERT_TRUE(pair.Opens(packet)) << i;
      ASSERT_FALSE(pair.Opens(first)) << i;
    }
  }
}

TEST(ReliableChannel, DeliversEverythingOnceAndInOrderOverABadLink) {
  ForAllSeeds(20, [](Random& random) {
    const LinkFaults faults{milliseconds(40), milliseconds(80), random.Between(0, 0.5), 0.2};
    std::array<Link, 2> links = {Link(faults, random.Next()), Link(faults, random.Next())};
    std::array<ReliableChannel, 2> ends = {ReliableChannel(1 << 20), ReliableChannel(1 << 20)};
    std::vector<std::string> sent;
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      sent.emplace_back(1 + random.Next() % 20'000, letter);
      ends[0].Send(std::make_shared<const std::string>(sent.back()));
    }
    std::vector<std::string> received;
    wire::Reliable packet;
    for (Time now; now < Time() + std::chrono::minutes(2) && !ends[0].idle();
         now += milliseconds(30)) {
      for (size_t side = 0; side < 2; ++side) {
        while (ends[side].NextPacket(now, packet))
          links[side].Send(AsBytes(packet.SerializeAsString()), now);
        while (const auto bytes = links[1 - side].Receive(now)) {
          ASSERT_TRUE(Parse(*bytes, packet) && ends[side].OnPacket(packet, now));
        }
      }
      while (auto message = ends[1].TakeMessage()) received.push_back(*message);
    }
    EXPECT_TRUE(received == sent);
    EXPECT_TRUE(ends[0].idle());
  });
}

TEST(ReliableChannel, RefusesWhatBreaksItsLimits) {
  const auto accepts = [](uint32_t number, size_t bytes, uint32_t received) {
    wire::Reliable packet;
    packet.set_number(number);
    packet.set_fragment(std::string(bytes, 'x'));
    packet.set_received(received);
    return ReliableChannel(100).OnPacket(packet, {});
  };
  EXPECT_TRUE(accepts(0, 100, 0));
  EXPECT_FALSE(accepts(0, 101, 0));
  EXPECT_FALSE(accepts(ReliableChannel::kWindow, 1, 0));
  EXPECT_FALSE(accepts(0, 1, 1)) << "it acknowledges what was never sent";
}

TEST(ReliableChannel, AnEndForSmallMessagesHoldsFewEarlyFragments) {
  ReliableChannel channel(100);
  wire::Reliable packet;
  packet.set_fragment("x");
  for (uint32_t number = 1; number < ReliableChannel::kWindow; ++number) {
    packet.set_number(number);
    ASSERT_TRUE(channel.OnPacket(packet, {}));
  }
  ASSERT_TRUE(channel.NextPacket({}, packet));
  EXPECT_EQ(packet.received_after().size(), 5);
}

TEST(Records, AnySegmentSurvivesTheWire) {
  ForAllSeeds(500, [](Random& random) {
    const auto number = [&] {
      return random.Chance(0.4) ? 0 : static_cast<int32_t>(random.Between(-2e6, 2e6));
    };
    const auto make = [&](uint32_t start) {
      return Segment{start,
                     {number(), number(), number()},
                     {number() / 300, number() / 300, number() / 300},
                     random.Chance(0.5),
                     static_cast<uint8_t>(random.Next() % kFacings)};
    };
    const Gravity gravity{1920, random.Chance(0.5)};
    const Segment old = make(10);
    const Segment next = make(10 + random.Next() % 100);
    WordWriter out;
    MotionRecord::Between(old, next, gravity).Write(120, out);
    WordReader in(out.words());
    const Segment read = MotionRecord::Read(120, in).After(old, gravity);
    EXPECT_TRUE(in.ok() && in.done());
    EXPECT_EQ(read.At(200, gravity), next.At(200, gravity));
    EXPECT_EQ(read.facing, next.facing);
  });
}

TEST(InputRuns, EveryFieldSurvivesTheWire) {
  const InputRun run{{.held = 5,
                      .pressed = 0x8000,
                      .stick_x = -127,
                      .stick_y = 3,
                      .aim = 1023,
                      .click = {{-9, 70'000}}},
                     17};
  WordWriter out;
  WriteRun(run, out);
  WordReader in(out.words());
  const InputRun read = ReadRun(in);
  EXPECT_TRUE(in.ok() && in.done());
  EXPECT_TRUE(read.first == run.first);
  EXPECT_EQ(read.length, 17);
}

TEST(HostPort, ReadsTheUsualForms) {
  EXPECT_EQ(HostPort::Parse("").ToString(), "127.0.0.1:7350");
  EXPECT_EQ(HostPort::Parse("example.org").ToString(), "example.org:7350");
  EXPECT_EQ(HostPort::Parse(":9").ToString(), "127.0.0.1:9");
  EXPECT_EQ(HostPort::Parse("::1").ToString(), "[::1]:7350");
  EXPECT_EQ(HostPort::Parse("[::1]:80").ToString(), "[::1]:80");
  for (const char* bad : {"a:", "a:0", "a:65536", "a:x", "a:1.5"})
    EXPECT_THROW(HostPort::Parse(bad), std::runtime_error) << bad;
}

TEST(KeyFile, KeepsTheFirstKeyPrivatelyAndNeverReplacesADamagedOne) {
  const TempFolder folder;
  const auto path = folder.path() / "deep/key";
  const Key first = RandomKey();
  EXPECT_EQ(KeepKey(path, "label", first), first);
  EXPECT_EQ(KeepKey(path, "label", RandomKey()), first);
  using std::filesystem::perms;
  EXPECT_EQ(status(path).permissions(), perms::owner_read | perms::owner_write);
  folder.Write("deep/key", "label 1 abc");
  EXPECT_THROW(KeepKey(path, "label", first), std::runtime_error);
  EXPECT_EQ(ReadFile(path, 100), "label 1 abc");
}

}  // namespace
}  // namespace statecraft
