#include "tests/browser/web_socket.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>
#include <utility>

#include "tests/support/eventually.h"

namespace statecraft {

TcpSocket::TcpSocket(const std::string& port)
    : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(std::stoi(port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (descriptor_ < 0 ||
      connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::runtime_error("cannot connect to port " + port);
}

TcpSocket::~TcpSocket() { close(descriptor_); }

void TcpSocket::Write(std::string_view bytes) const {
  send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string TcpSocket::Read() {
  pollfd readable{descriptor_, POLLIN};
  if (poll(&readable, 1, 1) <= 0) return "";
  std::string bytes(1 << 16, 0);
  const ssize_t size = recv(descriptor_, bytes.data(), bytes.size(), 0);
  closed_ = size <= 0;
  return bytes.substr(0, closed_ ? 0 : size);
}

WebSocketClient::WebSocketClient(const std::string& port, ClientOptions options,
                                 const std::string& headers)
    : socket_(port), client_(std::move(options), *this) {
  socket_.Write(
      "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: WebSocket\r\nConnection: keep-alive, "
      "Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " +
      NewWebSocketKey() + "\r\n" + headers + "\r\n");
  std::string reply;
  Eventually("the reply", [&] { return (reply += socket_.Read()).contains("\r\n\r\n"); });
  status_ = std::stoi(reply.substr(reply.find(' ')));
}

void WebSocketClient::Poll() {
  MessageBatch messages;
  codec_.Read(AsBytes(socket_.Read()), messages);
  messages.TakeEach([&](std::span<uint8_t> message) { client_.Receive(message, Clock::now()); });
  client_.Update(Clock::now());
}

std::string WebSocketClient::Settle() {
  Eventually("a snapshot", [&] {
    Poll();
    return client_.ending() || (client_.joined() && client_.replica().step() > 0);
  });
  return client_.ending().value_or(Ending()).message;
}

void WebSocketClient::Send(const Route& route, size_t size) {
  if (route != Route()) return;
  codec_.Write(std::span(buffer_).first(size));
  socket_.Write(std::exchange(codec_.output(), {}));
}

}  // namespace statecraft
