#include "client/core/udp_client.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <fmt/core.h>

namespace statecraft {

using asio::ip::udp;

std::vector<std::string> ResolveHost(const std::string& host) {
  asio::io_context io;
  std::error_code error;
  std::vector<std::string> addresses;
  for (const auto& entry : udp::resolver(io).resolve(host, "", udp::resolver::flags(), error)) {
    const asio::ip::address address = entry.endpoint().address();
    addresses.insert(address.is_v4() ? addresses.begin() : addresses.end(), address.to_string());
  }
  if (addresses.empty())
    throw std::runtime_error(fmt::format("cannot find the host '{}': {}", host, error.message()));
  return addresses;
}

class UdpClient::Socket final : public DatagramSink {
 public:
  explicit Socket(const HostPort& server) {
    std::error_code error;
    for (const std::string& address : ResolveHost(server.host)) {
      socket_ = udp::socket(io_);
      if (!socket_.connect({asio::ip::make_address(address), server.port}, error)) break;
    }
    if (error)
      throw std::runtime_error(
          fmt::format("cannot reach {}: {}", server.ToString(), error.message()));
    socket_.non_blocking(true);
    socket_.set_option(udp::socket::receive_buffer_size(1 << 20));
  }

  DatagramBuffer Buffer() override { return outgoing_; }

  void Send(const Route& /*route*/, size_t size) override {
    std::error_code lost;
    socket_.send(asio::buffer(outgoing_, size), 0, lost);
  }

  void Wait(Duration most) {
    if (!std::exchange(waiting_, true)) {
      socket_.async_wait(udp::socket::wait_read,
                         [this](const std::error_code& /*error*/) { waiting_ = false; });
    }
    io_.restart();
    io_.run_one_for(most);
  }

  // Empty for an error such as a closed port, which may pass.
  std::optional<std::span<uint8_t>> Receive() {
    std::error_code error;
    const size_t size = socket_.receive(asio::buffer(incoming_), 0, error);
    if (error == asio::error::would_block) return std::nullopt;
    return std::span(incoming_).first(size);
  }

 private:
  asio::io_context io_;
  udp::socket socket_{io_};
  bool waiting_ = false;
  std::array<uint8_t, kLargestDatagram> outgoing_{};
  std::array<uint8_t, kLargestDatagram> incoming_{};
};

UdpClient::UdpClient(const HostPort& server, ClientOptions options)
    : socket_(std::make_unique<Socket>(server)), client_(std::move(options), *socket_) {}

UdpClient::~UdpClient() {
  try {
    client_.Leave();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the server will time it out
  }
}

void UdpClient::Poll(Duration wait) {
  constexpr int kMostDatagrams = 1024;
  if (wait > Duration::zero()) socket_->Wait(wait);
  const Time now = Clock::now();
  for (int count = 0; count < kMostDatagrams; ++count) {
    const std::optional<std::span<uint8_t>> datagram = socket_->Receive();
    if (!datagram) break;
    client_.Receive(*datagram, now);
  }
  client_.Update(now);
}

}  // namespace statecraft
