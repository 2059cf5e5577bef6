// RFC 6455, with no socket: each binary message is one datagram of the game's protocol.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shared/transport/keys.h"
#include "shared/transport/limits.h"

namespace statecraft {

/// A value for Sec-WebSocket-Key.
std::string NewWebSocketKey();
/// The Sec-WebSocket-Accept that answers a key.
std::string WebSocketAccept(std::string_view key);

/// Messages, end to end in memory that is used again.
class MessageBatch {
 public:
  void Add(Bytes message) {
    bytes_.append_range(message);
    ends_.push_back(bytes_.size());
  }
  size_t size() const { return ends_.size(); }
  std::span<uint8_t> operator[](size_t index) {
    const size_t begin = index > 0 ? ends_[index - 1] : 0;
    return std::span(bytes_).subspan(begin, ends_[index] - begin);
  }
  /// Hands over each in turn, and forgets them.
  template <typename Handler>
  void TakeEach(Handler handler) {
    for (size_t index = 0; index < size(); ++index) handler((*this)[index]);
    bytes_.clear();
    ends_.clear();
  }

 private:
  std::vector<uint8_t> bytes_;
  std::vector<size_t> ends_;
};

/// One end of a connection that has shaken hands.
class WebSocketCodec {
 public:
  enum class Role : uint8_t { kServer, kClient };

  explicit WebSocketCodec(Role role);
  ~WebSocketCodec();
  WebSocketCodec(const WebSocketCodec&) = delete;
  WebSocketCodec& operator=(const WebSocketCodec&) = delete;

  /// Any bytes are safe. Adds the messages that they complete, and answers pings. Returns how many
  /// frames began, or nothing if the connection is over: closed, malformed, or carrying text or a
  /// message longer than a datagram.
  std::optional<size_t> Read(Bytes bytes, MessageBatch& messages);
  void Write(Bytes message);

  /// What is waiting to be sent. Erase what has been.
  std::string& output() { return output_; }

 private:
  class Engine;

  Role role_;
  /// Only while a message has come in part. Between messages, a thread's connections share one,
  /// which stays in the cache.
  std::unique_ptr<Engine> own_;
  std::string output_;
};

}  // namespace statecraft
