#include "server/udp/batch_socket.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>
#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "shared/base/format.h"

namespace statecraft {
namespace {

using asio::ip::udp;

constexpr size_t kBatch = BatchSocket::kBatch;
constexpr int kBufferBytes = 4 << 20;
constexpr size_t kV4At = 12;

union SocketAddress {
  sockaddr_in v4;
  sockaddr_in6 v6;
};

struct Envelope {
  SocketAddress address;
  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control;
};

struct Batch {
  std::array<mmsghdr, kBatch> headers{};
  std::array<Envelope, kBatch> envelopes{};

  Batch() {
    for (size_t i = 0; i < kBatch; ++i) {
      headers[i].msg_hdr = {
          .msg_name = &envelopes[i].address, .msg_iov = &envelopes[i].data, .msg_iovlen = 1};
    }
  }
};

template <typename Value>
void SetOption(udp::socket& socket, int level, int name, const Value& value) {
  if (setsockopt(socket.native_handle(), level, name, &value, sizeof value) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

Ip Mapped(in_addr address) {
  Ip ip{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
  std::memcpy(&ip[kV4At], &address, sizeof address);
  return ip;
}

udp::socket Bind(asio::io_context& io, const udp::endpoint& endpoint, bool shared) {
  udp::socket socket(io, endpoint.protocol());
  const bool v6 = endpoint.address().is_v6();
  if (v6) socket.set_option(asio::ip::v6_only(false));
  if (shared) SetOption(socket, SOL_SOCKET, SO_REUSEPORT, 1);
  socket.set_option(udp::socket::receive_buffer_size(kBufferBytes));
  socket.set_option(udp::socket::send_buffer_size(kBufferBytes));
  // Datagrams fit any path, so they need no fragment ids and no path discovery.
  SetOption(socket, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
  if (endpoint.address().is_unspecified()) {
    SetOption(socket, v6 ? IPPROTO_IPV6 : IPPROTO_IP, v6 ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
  }
  socket.bind(endpoint);
  return socket;
}

void Steer(udp::socket& socket, size_t count) {
  std::array<sock_filter, 3> code = {
      {{BPF_LD | BPF_B | BPF_ABS, 0, 0, kSteeringOffset},
       {BPF_ALU | BPF_MOD | BPF_K, 0, 0, static_cast<uint32_t>(count)},
       {BPF_RET | BPF_A, 0, 0, 0}}};
  SetOption(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, sock_fprog{code.size(), code.data()});
}

udp::endpoint Resolve(asio::io_context& io, const std::string& address, uint16_t port) {
  if (!address.empty()) {
    return {udp::resolver(io)
                .resolve(address, "", udp::resolver::passive)
                .begin()
                ->endpoint()
                .address(),
            port};
  }
  std::error_code no_ipv6;
  udp::socket probe(io);
  probe.open(udp::v6(), no_ipv6);  // NOLINT(bugprone-unused-return-value): it is in `no_ipv6`
  return {no_ipv6 ? udp::v4() : udp::v6(), port};
}

}  // namespace

struct BatchSocket::State {
  int descriptor = -1;
  uint16_t port = 0;
  bool v6 = false;
  /// Bound to every interface, so each answer must say which address it is from.
  bool wildcard = false;
  bool large_buffer = false;

  Batch in;
  Batch out;
  std::array<Arrival, kBatch> arrivals;
  size_t queued = 0;
  size_t used = 0;
  Totals totals;
  /// Outgoing datagrams lie end to end, so that small ones share cache lines.
  std::array<uint8_t, 16 * kLargestDatagram> outgoing{};
  /// One byte over, to tell a datagram that is too long.
  std::array<std::array<uint8_t, kLargestDatagram + 1>, kBatch> incoming{};

  void Rearm(size_t i) {
    msghdr& header = in.headers[i].msg_hdr;
    header.msg_namelen = sizeof(SocketAddress);
    header.msg_control = wildcard ? in.envelopes[i].control.data() : nullptr;
    header.msg_controllen = wildcard ? in.envelopes[i].control.size() : 0;
  }

  Route RouteOf(size_t i) {
    const SocketAddress& from = in.envelopes[i].address;
    Route route;
    if (v6) {
      std::memcpy(route.remote.data(), &from.v6.sin6_addr, sizeof(Ip));
      route.scope = from.v6.sin6_scope_id;
    } else {
      route.remote = Mapped(from.v4.sin_addr);
    }
    route.port = ntohs(v6 ? from.v6.sin6_port : from.v4.sin_port);
    const cmsghdr* control = CMSG_FIRSTHDR(&in.headers[i].msg_hdr);
    if (control != nullptr && v6) {
      std::memcpy(route.local.data(), CMSG_DATA(control), sizeof(Ip));
    } else if (control != nullptr) {
      route.local = Mapped(reinterpret_cast<const in_pktinfo*>(CMSG_DATA(control))->ipi_addr);
    }
    return route;
  }

  template <typename Info>
  void SetSource(size_t i, int level, int type, const Info& info) {
    msghdr& header = out.headers[i].msg_hdr;
    header.msg_control = out.envelopes[i].control.data();
    header.msg_controllen = CMSG_SPACE(sizeof info);
    auto* control = static_cast<cmsghdr*>(header.msg_control);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
  }

  void Address(size_t i, const Route& route) {
    SocketAddress& to = out.envelopes[i].address;
    out.headers[i].msg_hdr.msg_namelen = v6 ? sizeof to.v6 : sizeof to.v4;
    if (v6) {
      to.v6 = {
          .sin6_family = AF_INET6, .sin6_port = htons(route.port), .sin6_scope_id = route.scope};
      std::memcpy(&to.v6.sin6_addr, route.remote.data(), sizeof(Ip));
      in6_pktinfo source{.ipi6_ifindex = route.scope};
      std::memcpy(&source.ipi6_addr, route.local.data(), sizeof(Ip));
      if (wildcard) SetSource(i, IPPROTO_IPV6, IPV6_PKTINFO, source);
    } else {
      to.v4 = {.sin_family = AF_INET, .sin_port = htons(route.port)};
      std::memcpy(&to.v4.sin_addr, &route.remote[kV4At], sizeof(in_addr));
      in_pktinfo source{};
      std::memcpy(&source.ipi_spec_dst, &route.local[kV4At], sizeof(in_addr));
      if (wildcard) SetSource(i, IPPROTO_IP, IP_PKTINFO, source);
    }
  }
};

std::vector<std::unique_ptr<BatchSocket>> BatchSocket::OpenGroup(const std::string& address,
                                                                 uint16_t port, size_t count) {
  try {
    asio::io_context io;
    // A shared port would also admit a second server, silently. A plain bind finds one first.
    const udp::endpoint endpoint = Bind(io, Resolve(io, address, port), false).local_endpoint();
    std::vector<std::unique_ptr<BatchSocket>> group;
    for (size_t i = 0; i < count; ++i) {
      udp::socket socket = Bind(io, endpoint, count > 1);
      if (count > 1 && i == 0) Steer(socket, count);
      udp::socket::receive_buffer_size granted;
      socket.get_option(granted);
      auto state = std::make_unique<State>();
      state->port = endpoint.port();
      state->v6 = endpoint.address().is_v6();
      state->wildcard = endpoint.address().is_unspecified();
      state->large_buffer = granted.value() >= kBufferBytes;
      // Out of Asio's hands, or each arrival would wake the worker.
      state->descriptor = socket.release();
      group.emplace_back(new BatchSocket(std::move(state)));
    }
    return group;
  } catch (const std::system_error& error) {
    const bool in_use = error.code() == asio::error::address_in_use;
    throw std::runtime_error(
        Format("cannot listen on UDP port {}{}: {}", port, address.empty() ? "" : " of " + address,
               in_use ? "it is already in use; stop the other server, or give --port"
                      : error.code().message()));
  }
}

BatchSocket::BatchSocket(std::unique_ptr<State> state) : state_(std::move(state)) {
  for (size_t i = 0; i < kBatch; ++i) {
    state_->in.envelopes[i].data = {state_->incoming[i].data(), state_->incoming[i].size()};
    state_->Rearm(i);
  }
}

BatchSocket::~BatchSocket() { close(state_->descriptor); }

int BatchSocket::descriptor() const { return state_->descriptor; }
uint16_t BatchSocket::port() const { return state_->port; }
bool BatchSocket::has_large_buffer() const { return state_->large_buffer; }

std::span<const BatchSocket::Arrival> BatchSocket::Receive() {
  State& it = *state_;
  const int count = recvmmsg(it.descriptor, it.in.headers.data(), kBatch, MSG_DONTWAIT, nullptr);
  for (int i = 0; i < count; ++i) {
    it.arrivals[i] = {std::span(it.incoming[i]).first(it.in.headers[i].msg_len), it.RouteOf(i)};
    it.Rearm(i);
  }
  return std::span(it.arrivals).first(std::max(count, 0));
}

DatagramBuffer BatchSocket::Buffer() {
  return std::span(state_->outgoing).subspan(state_->used).first<kLargestDatagram>();
}

void BatchSocket::Send(const Route& route, size_t size) {
  State& it = *state_;
  it.out.envelopes[it.queued].data = {&it.outgoing[it.used], size};
  it.Address(it.queued++, route);
  it.used += size;
  if (it.queued == kBatch || it.used + kLargestDatagram > it.outgoing.size()) Flush();
}

void BatchSocket::Flush() {
  State& it = *state_;
  size_t unsent = 0;
  for (size_t done = 0; done < it.queued;) {
    const int sent = sendmmsg(it.descriptor, &it.out.headers[done], it.queued - done, MSG_DONTWAIT);
    if (sent > 0) {
      done += sent;
      continue;
    }
    // An error is about the first datagram alone, so skip that one.
    ++unsent;
    it.used -= it.out.envelopes[done++].data.iov_len;
  }
  it.totals.unsent += unsent;
  it.totals.datagrams += std::exchange(it.queued, 0) - unsent;
  it.totals.bytes += std::exchange(it.used, 0);
}

DatagramSink::Totals BatchSocket::totals() const {
  std::array<uint32_t, SK_MEMINFO_VARS> figures{};
  socklen_t size = sizeof figures;
  getsockopt(state_->descriptor, SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
  // The kernel's count has 32 bits, and comes round.
  uint64_t& overflowed = state_->totals.overflowed;
  overflowed += figures[SK_MEMINFO_DROPS] - static_cast<uint32_t>(overflowed);
  return state_->totals;
}

}  // namespace statecraft
