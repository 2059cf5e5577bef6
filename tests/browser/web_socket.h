#pragma once

#include <string>

#include "client/core/client.h"
#include "shared/websocket/websocket.h"

namespace statecraft {

/// A TCP connection to a port of 127.0.0.1.
class TcpSocket {
 public:
  explicit TcpSocket(const std::string& port);
  ~TcpSocket();
  TcpSocket(const TcpSocket&) = delete;
  TcpSocket& operator=(const TcpSocket&) = delete;

  void Write(std::string_view bytes) const;
  /// What has come within a moment.
  std::string Read();
  /// Whether a read has found it so.
  bool closed() const { return closed_; }

 private:
  int descriptor_;
  bool closed_ = false;
};

/// A real client on one WebSocket, whose request has whatever headers a test likes.
class WebSocketClient final : private DatagramSink {
 public:
  /// Waits for the reply. Each line of `headers` ends in CR LF.
  WebSocketClient(const std::string& port, ClientOptions options, const std::string& headers = "");

  Client* operator->() { return &client_; }
  int status() const { return status_; }
  bool closed() const { return socket_.closed(); }
  /// Where a fleet has tried to send it. It does not go.
  const std::string& sent_to() const { return sent_to_; }
  void Poll();
  /// Waits for a snapshot or an ending, and returns the ending's message.
  std::string Settle();

 private:
  DatagramBuffer Buffer() override { return buffer_; }
  void Send(const Route& route, size_t size) override;
  void SetWebUrl(const Route& /*route*/, std::string_view url) override { sent_to_ = url; }

  TcpSocket socket_;
  int status_ = 0;
  std::string sent_to_;
  WebSocketCodec codec_{WebSocketCodec::Role::kClient};
  std::array<uint8_t, kLargestDatagram> buffer_{};
  Client client_;
};

}  // namespace statecraft
