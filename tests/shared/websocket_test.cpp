#include "shared/websocket/websocket.h"

#include <gmock/gmock.h>

#include "tests/support/property.h"

namespace statecraft {
namespace {

TEST(WebSocket, AnswersTheKeyOfRfc6455) {
  EXPECT_EQ(WebSocketAccept("dGhlIHNhbXBsZSBub25jZQ=="), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(NewWebSocketKey().size(), 24);
}

TEST(WebSocket, MessagesArriveWholeHoweverTheStreamIsCut) {
  ForAllSeeds(50, [](Random& random) {
    WebSocketCodec client(WebSocketCodec::Role::kClient);
    WebSocketCodec server(WebSocketCodec::Role::kServer);
    const auto [from, to] =
        random.Chance(0.5) ? std::pair(&client, &server) : std::pair(&server, &client);
    std::vector<std::string> sent(30);
    for (std::string& message : sent) {
      message.resize(random.Next() % (kLargestDatagram + 1));
      for (char& byte : message) byte = static_cast<char>(random.Next());
      from->Write(AsBytes(message));
    }
    MessageBatch messages;
    const size_t longest = random.Chance(0.5) ? 3 : 20'000;
    for (Bytes left = AsBytes(from->output()); !left.empty();) {
      const size_t size = std::min<size_t>(left.size(), 1 + random.Next() % longest);
      ASSERT_TRUE(to->Read(left.first(size), messages));
      left = left.subspan(size);
      // Another connection on the same thread is not disturbed.
      WebSocketCodec other(WebSocketCodec::Role::kServer);
      MessageBatch others;
      ASSERT_EQ(other.Read(AsBytes(std::string_view("\x82\x80mask")), others), 1);
      ASSERT_EQ(others.size(), 1);
    }
    std::vector<std::string> got;
    messages.TakeEach([&](Bytes message) { got.emplace_back(AsText(message)); });
    EXPECT_EQ(got, sent);
  });
}

TEST(WebSocket, JoinsFragmentsAnswersPingsAndEndsOnAnythingElse) {
  using namespace std::string_literals;
  const auto frame = [](uint8_t first, const std::string& payload) {
    return std::string{static_cast<char>(first), static_cast<char>(0x80 | payload.size())} +
           "\0\0\0\0"s + payload;
  };
  WebSocketCodec server(WebSocketCodec::Role::kServer);
  MessageBatch messages;
  EXPECT_EQ(
      server.Read(AsBytes(frame(0x02, "ab") + frame(0x89, "?") + frame(0x80, "cd")), messages), 3);
  EXPECT_EQ(server.output(), "\x8A\x01?");
  EXPECT_EQ(messages.size(), 1);
  messages.TakeEach([](Bytes message) { EXPECT_EQ(AsText(message), "abcd"); });

  std::string endless = frame(0x02, "");
  for (int i = 0; i < 13; ++i) endless += frame(0x00, std::string(100, 'x'));
  for (const std::string& bad : {frame(0x81, "text"), frame(0x88, ""), frame(0xC2, "reserved"),
                                 "\x82\x01x"s, "\x82\xFF\x7F\0\0\0\0\0\0\0\0\0\0\0x"s, endless}) {
    EXPECT_FALSE(WebSocketCodec(WebSocketCodec::Role::kServer).Read(AsBytes(bad), messages))
        << testing::PrintToString(bad);
    EXPECT_EQ(messages.size(), 0);
  }
}

}  // namespace
}  // namespace statecraft
