#include "client/native/udp_client.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>

#include <array>

#include "client/native/disk_assets.h"
#include "shared/base/format.h"
#include "shared/platform/host_names.h"

namespace statecraft {

using asio::ip::udp;

class UdpClient::Socket final : public DatagramSink {
 public:
  // It is not connected, so the system picks the source of each datagram and play goes on over
  // whatever network there is. What comes from anybody but the server fails to open.
  Socket(const HostPort& server, Lookup lookup) : name_(server) {
    if (lookup == Lookup::kAtOnce) {
      ChooseAddress(ResolveHost(server.host));
    } else {
      addresses_ = ResolveHostInBackground(server.host);
    }
    std::error_code error;
    v6_ = !socket_.open(udp::v6(), error);
    if (v6_) {
      socket_.set_option(asio::ip::v6_only(false));
    } else {
      socket_.open(udp::v4());
    }
    socket_.bind({v6_ ? udp::v6() : udp::v4(), 0});
    socket_.non_blocking(true);
    socket_.set_option(udp::socket::receive_buffer_size(1 << 20));
  }

  /// Whether the server's address is known, after waiting up to `most` for it.
  bool AwaitAddress(Duration most) {
    if (!addresses_.valid()) return true;
    if (addresses_.wait_for(most) != std::future_status::ready) return false;
    ChooseAddress(addresses_.get());
    return true;
  }

  DatagramBuffer Buffer() override { return outgoing_; }

  void Send(const Route& route, size_t size) override {
    const Route& to = route == Route() ? server_ : route;
    const asio::ip::address_v6 address(to.remote, to.scope);
    if (!v6_ && !address.is_v4_mapped()) return;
    const udp::endpoint endpoint =
        v6_ ? udp::endpoint(address, to.port)
            : udp::endpoint(make_address_v4(asio::ip::v4_mapped, address), to.port);
    std::error_code lost;
    socket_.send_to(asio::buffer(outgoing_, size), endpoint, 0, lost);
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
  void ChooseAddress(const std::vector<std::string>& addresses) {
    std::error_code error;
    for (const std::string& address : addresses) {
      server_ = {.remote = ParseIp(address).value(), .port = name_.port};
      const udp::endpoint endpoint(asio::ip::make_address(address), name_.port);
      if (endpoint.address().is_v6()) server_.scope = endpoint.address().to_v6().scope_id();
      // This only asks whether there is a route.
      if (!udp::socket(io_).connect(endpoint, error)) return;
    }
    throw std::runtime_error(Format("cannot reach {}: {}", name_.ToString(), error.message()));
  }

  HostPort name_;
  std::future<std::vector<std::string>> addresses_;
  asio::io_context io_;
  udp::socket socket_{io_};
  Route server_;
  bool v6_ = false;
  bool waiting_ = false;
  std::array<uint8_t, kLargestDatagram> outgoing_{};
  std::array<uint8_t, kLargestDatagram> incoming_{};
};

UdpClient::UdpClient(const HostPort& server, ClientOptions options, Lookup lookup)
    : socket_(std::make_unique<Socket>(server, lookup)),
      client_(std::move(options), *socket_, &DiskAssets()) {}

UdpClient::~UdpClient() {
  try {
    client_.Leave();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the server will time it out
  }
}

void UdpClient::Poll(Duration wait) {
  constexpr int kMostDatagrams = 1024;
  if (!socket_->AwaitAddress(wait)) return;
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
