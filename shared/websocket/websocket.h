// RFC 6455, with no socket: each binary message is one datagram of the game's protocol.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shared/transport/keys.h"
#include "shared/transport/limits.h"

struct wslay_event_context;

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
  /// Hands over each in turn, and forgets them.
  template <typename Handler>
  void TakeEach(Handler handler) {
    for (size_t begin = 0; const size_t end : ends_) {
      handler(std::span(bytes_).subspan(begin, end - begin));
      begin = end;
    }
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
  struct Callbacks;

  wslay_event_context* context_ = nullptr;
  std::string output_;
  /// Of the call to Read that is in progress.
  Bytes unread_;
  MessageBatch* messages_ = nullptr;
  size_t frames_ = 0;
};

}  // namespace statecraft
