#include "client/load/bot_socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

#include "shared/base/format.h"
#include "shared/platform/host_names.h"

namespace statecraft {
namespace {

constexpr size_t kBatch = 4;
constexpr int kMostBatches = 64;
constexpr size_t kOtherFiles = 64;

// One for each thread and not each bot, so that it stays in the cache.
struct Buffers {
  struct Envelope {
    iovec data;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control;
    std::array<uint8_t, kLargestDatagram> bytes;
  };

  std::array<mmsghdr, kBatch> headers{};
  std::array<Envelope, kBatch> envelopes{};
  std::array<uint8_t, kLargestDatagram> outgoing{};
};

thread_local Buffers buffers;

// The kernel stamps datagrams by the wall clock, so only their age can be carried over.
Duration AgeOf(const msghdr& header, std::chrono::system_clock::time_point wall_now) {
  const cmsghdr* control = CMSG_FIRSTHDR(&header);
  if (control == nullptr) return {};
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
  const Duration age = wall_now.time_since_epoch() - std::chrono::seconds(stamp.tv_sec) -
                       std::chrono::nanoseconds(stamp.tv_nsec);
  return std::clamp<Duration>(age, {}, kSilenceLimit);
}

using Address = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Address Lookup(const std::string& address, uint16_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) {
    throw std::runtime_error(Format("'{}' is not a numeric address", address));
  }
  return {found, freeaddrinfo};
}

rlimit FileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit;
}

}  // namespace

size_t MostSockets() {
  return std::max<size_t>(FileLimit().rlim_max, kOtherFiles + 1) - kOtherFiles;
}

void AllowSockets(size_t count) {
  const rlimit limit = FileLimit();
  const rlimit raised{count + kOtherFiles, std::max<rlim_t>(limit.rlim_max, count + kOtherFiles)};
  if (limit.rlim_cur >= raised.rlim_cur || setrlimit(RLIMIT_NOFILE, &raised) == 0) return;
  throw std::runtime_error(
      Format("this load needs {} open files, and the limit is {}; raise it with ulimit -Hn",
             raised.rlim_cur, limit.rlim_max));
}

BotSocket::BotSocket(const std::string& address, uint16_t port, const std::string& source) {
  const Address remote = Lookup(address, port);
  server_ = {.remote = ParseIp(address).value(), .port = port};
  const Address local = source.empty() ? Address(nullptr, freeaddrinfo) : Lookup(source, 0);
  descriptor_ = socket(remote->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const int on = 1;
  if (descriptor_ < 0 || setsockopt(descriptor_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) != 0 ||
      (local && bind(descriptor_, local->ai_addr, local->ai_addrlen) != 0) ||
      connect(descriptor_, remote->ai_addr, remote->ai_addrlen) != 0) {
    const int error = errno;
    if (descriptor_ >= 0) close(descriptor_);
    throw std::system_error(error, std::generic_category(),
                            "cannot open a socket" + (local ? " from " + source : ""));
  }
}

BotSocket::~BotSocket() { close(descriptor_); }

void BotSocket::Drain(const Handler& handler) const {
  for (int batch = 0; batch < kMostBatches; ++batch) {
    for (size_t i = 0; i < kBatch; ++i) {
      Buffers::Envelope& it = buffers.envelopes[i];
      it.data = {it.bytes.data(), it.bytes.size()};
      buffers.headers[i].msg_hdr = {.msg_iov = &it.data,
                                    .msg_iovlen = 1,
                                    .msg_control = it.control.data(),
                                    .msg_controllen = it.control.size()};
    }
    const int count = recvmmsg(descriptor_, buffers.headers.data(), kBatch, 0, nullptr);
    const Time now = Clock::now();
    const auto wall_now = std::chrono::system_clock::now();
    for (int i = 0; i < count; ++i) {
      handler(std::span(buffers.envelopes[i].bytes).first(buffers.headers[i].msg_len),
              now - AgeOf(buffers.headers[i].msg_hdr, wall_now));
    }
    if (std::cmp_less(count, kBatch)) return;
  }
}

DatagramBuffer BotSocket::Buffer() { return buffers.outgoing; }

// A connected socket is quicker, so it stays one until a fleet sends the bot elsewhere.
void BotSocket::Send(const Route& route, size_t size) {
  if (route == Route() && !roaming_) {
    send(descriptor_, buffers.outgoing.data(), size, 0);
    return;
  }
  const sockaddr nowhere{.sa_family = AF_UNSPEC};
  if (!roaming_) roaming_ = connect(descriptor_, &nowhere, sizeof nowhere) == 0;
  const Route& to = route == Route() ? server_ : route;
  if (IsV4(server_.remote)) {
    sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(to.port)};
    std::memcpy(&v4.sin_addr, &to.remote[sizeof(Ip) - sizeof v4.sin_addr], sizeof v4.sin_addr);
    if (IsV4(to.remote))
      sendto(descriptor_, buffers.outgoing.data(), size, 0, reinterpret_cast<sockaddr*>(&v4),
             sizeof v4);
  } else {
    sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(to.port)};
    std::memcpy(&v6.sin6_addr, to.remote.data(), sizeof(Ip));
    sendto(descriptor_, buffers.outgoing.data(), size, 0, reinterpret_cast<sockaddr*>(&v6),
           sizeof v6);
  }
}

}  // namespace statecraft
