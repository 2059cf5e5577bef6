#include "shared/websocket/websocket.h"

#include <gnutls/crypto.h>
#include <sodium.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <new>
#include <utility>

namespace statecraft {

namespace {

std::string Base64(Bytes bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), 0);
  return sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                           sodium_base64_VARIANT_ORIGINAL);
}

}  // namespace

std::string NewWebSocketKey() {
  const Key random = RandomKey();
  return Base64(std::span(random).first(16));
}

std::string WebSocketAccept(std::string_view key) {
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<uint8_t, 20> digest{};
  gnutls_hash_fast(GNUTLS_DIG_SHA1, salted.data(), salted.size(), digest.data());
  return Base64(digest);
}

// The library's state, for whichever connection is using it.
class WebSocketCodec::Engine {
 public:
  explicit Engine(Role role) : masked_(role == Role::kServer) {
    const wslay_event_callbacks callbacks{.recv_callback = Receive,
                                          .send_callback = Send,
                                          .genmask_callback = Mask,
                                          .on_frame_recv_start_callback = OnFrame,
                                          .on_msg_recv_callback = OnMessage};
    const auto make =
        role == Role::kServer ? wslay_event_context_server_init : wslay_event_context_client_init;
    if (make(&context_, &callbacks, this) != 0) throw std::bad_alloc();
    wslay_event_config_set_max_recv_msg_length(context_, kLargestDatagram);
  }
  ~Engine() { wslay_event_context_free(context_); }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Null while it is lent.
  static std::unique_ptr<Engine>& Spare(Role role) {
    thread_local std::array<std::unique_ptr<Engine>, 2> engines;
    return engines[std::to_underlying(role)];
  }
  static std::unique_ptr<Engine>& Shared(Role role) {
    if (!Spare(role)) Spare(role) = std::make_unique<Engine>(role);
    return Spare(role);
  }

  bool open() const { return wslay_event_want_read(context_) != 0; }
  /// Whether it holds nothing of its connection's.
  bool clean() const { return open() && bytes_given_ == bytes_in_frames_ && !fragmented_; }

  size_t Read(Bytes bytes, MessageBatch& messages, std::string& output) {
    unread_ = bytes;
    bytes_given_ += bytes.size();
    messages_ = &messages;
    output_ = &output;
    // It may stop short, with a header that is not whole.
    do {
      if (wslay_event_recv(context_) != 0) wslay_event_shutdown_read(context_);
    } while (!unread_.empty() && open());
    wslay_event_send(context_);
    return std::exchange(frames_, 0);
  }

  void Write(Bytes message, std::string& output) {
    output_ = &output;
    const wslay_event_msg whole{WSLAY_BINARY_FRAME, message.data(), message.size()};
    wslay_event_queue_msg(context_, &whole);
    wslay_event_send(context_);
  }

 private:
  static Engine& Of(void* self) { return *static_cast<Engine*>(self); }

  static ssize_t Receive(wslay_event_context* context, uint8_t* into, size_t room, int /*flags*/,
                         void* self) {
    Bytes& unread = Of(self).unread_;
    if (unread.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    const Bytes part = unread.first(std::min(room, unread.size()));
    std::ranges::copy(part, into);
    unread = unread.subspan(part.size());
    return std::ssize(part);
  }

  static ssize_t Send(wslay_event_context* /*context*/, const uint8_t* bytes, size_t size,
                      int /*flags*/, void* self) {
    Of(self).output_->append(AsText({bytes, size}));
    return static_cast<ssize_t>(size);
  }

  static int Mask(wslay_event_context* /*context*/, uint8_t* mask, size_t size, void* /*self*/) {
    return gnutls_rnd(GNUTLS_RND_NONCE, mask, size);
  }

  // The library refuses a length that is not in its shortest form, and one that needs the longest.
  static void OnFrame(wslay_event_context* /*context*/,
                      const wslay_event_on_frame_recv_start_arg* frame, void* self) {
    constexpr uint64_t kLongestInOneByte = 125;
    Engine& it = Of(self);
    ++it.frames_;
    it.bytes_in_frames_ += (frame->payload_length > kLongestInOneByte ? 4 : 2) +
                           (it.masked_ ? 4 : 0) + frame->payload_length;
    if (frame->opcode <= WSLAY_BINARY_FRAME) it.fragmented_ = frame->fin == 0;
  }

  static void OnMessage(wslay_event_context* context, const wslay_event_on_msg_recv_arg* message,
                        void* self) {
    if (message->opcode == WSLAY_BINARY_FRAME)
      Of(self).messages_->Add({message->msg, message->msg_length});
    if (message->opcode != WSLAY_TEXT_FRAME) return;
    wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, nullptr, 0);
    wslay_event_shutdown_read(context);
  }

  wslay_event_context* context_ = nullptr;
  /// Of what it reads.
  bool masked_;
  bool fragmented_ = false;
  /// All that it has been given, and the whole size of each frame that has begun.
  uint64_t bytes_given_ = 0;
  uint64_t bytes_in_frames_ = 0;
  /// Of the call that is in progress.
  Bytes unread_;
  MessageBatch* messages_ = nullptr;
  std::string* output_ = nullptr;
  size_t frames_ = 0;
};

WebSocketCodec::WebSocketCodec(Role role) : role_(role) {}

WebSocketCodec::~WebSocketCodec() = default;

std::optional<size_t> WebSocketCodec::Read(Bytes bytes, MessageBatch& messages) {
  if (!own_) own_ = std::move(Engine::Shared(role_));
  const size_t frames = own_->Read(bytes, messages, output_);
  if (!own_->open()) return std::nullopt;
  if (own_->clean()) Engine::Spare(role_) = std::move(own_);
  return frames;
}

void WebSocketCodec::Write(Bytes message) { Engine::Shared(role_)->Write(message, output_); }

}  // namespace statecraft
