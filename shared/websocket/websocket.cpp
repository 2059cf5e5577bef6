#include "shared/websocket/websocket.h"

#include <gnutls/crypto.h>
#include <sodium.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <new>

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

struct WebSocketCodec::Callbacks {
  static WebSocketCodec& Of(void* self) { return *static_cast<WebSocketCodec*>(self); }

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
    Of(self).output_.append(AsText({bytes, size}));
    return static_cast<ssize_t>(size);
  }

  static int Mask(wslay_event_context* /*context*/, uint8_t* mask, size_t size, void* /*self*/) {
    return gnutls_rnd(GNUTLS_RND_NONCE, mask, size);
  }

  static void OnFrame(wslay_event_context* /*context*/,
                      const wslay_event_on_frame_recv_start_arg* /*frame*/, void* self) {
    ++Of(self).frames_;
  }

  static void OnMessage(wslay_event_context* context, const wslay_event_on_msg_recv_arg* message,
                        void* self) {
    if (message->opcode == WSLAY_BINARY_FRAME)
      Of(self).messages_->Add({message->msg, message->msg_length});
    if (message->opcode != WSLAY_TEXT_FRAME) return;
    wslay_event_queue_close(context, WSLAY_CODE_UNSUPPORTED_DATA, nullptr, 0);
    wslay_event_shutdown_read(context);
  }
};

WebSocketCodec::WebSocketCodec(Role role) {
  const wslay_event_callbacks callbacks{.recv_callback = Callbacks::Receive,
                                        .send_callback = Callbacks::Send,
                                        .genmask_callback = Callbacks::Mask,
                                        .on_frame_recv_start_callback = Callbacks::OnFrame,
                                        .on_msg_recv_callback = Callbacks::OnMessage};
  const auto make =
      role == Role::kServer ? wslay_event_context_server_init : wslay_event_context_client_init;
  if (make(&context_, &callbacks, this) != 0) throw std::bad_alloc();
  wslay_event_config_set_max_recv_msg_length(context_, kLargestDatagram);
}

WebSocketCodec::~WebSocketCodec() { wslay_event_context_free(context_); }

std::optional<size_t> WebSocketCodec::Read(Bytes bytes, MessageBatch& messages) {
  unread_ = bytes;
  messages_ = &messages;
  frames_ = 0;
  // It may stop short, with a header that is not whole.
  do {
    if (wslay_event_recv(context_) != 0) wslay_event_shutdown_read(context_);
  } while (!unread_.empty() && wslay_event_want_read(context_) != 0);
  wslay_event_send(context_);
  return wslay_event_want_read(context_) != 0 ? std::optional(frames_) : std::nullopt;
}

void WebSocketCodec::Write(Bytes message) {
  const wslay_event_msg whole{WSLAY_BINARY_FRAME, message.data(), message.size()};
  wslay_event_queue_msg(context_, &whole);
  wslay_event_send(context_);
}

}  // namespace statecraft
