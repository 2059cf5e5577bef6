#include "client/load/bot_socket.h"

#include <fmt/core.h>
#include <netdb.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <system_error>

namespace statecraft {
namespace {

constexpr size_t kBatch = 4;
constexpr int kMostBatches = 64;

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
  return std::clamp<Duration>(age, {}, std::chrono::seconds(1));
}

}  // namespace

void RaiseFileLimit(size_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_cur >= count) return;
  const rlimit raised{count, std::max<rlim_t>(limit.rlim_max, count)};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) return;
  throw std::runtime_error(
      fmt::format("this load needs {} open files, and the limit is {}; raise it with ulimit -Hn",
                  count, limit.rlim_max));
}

BotSocket::BotSocket(const std::string& address, uint16_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw std::runtime_error(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  descriptor_ = socket(found->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const int on = 1;
  if (descriptor_ < 0 || setsockopt(descriptor_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) != 0 ||
      connect(descriptor_, found->ai_addr, found->ai_addrlen) != 0) {
    const int error = errno;
    if (descriptor_ >= 0) close(descriptor_);
    throw std::system_error(error, std::generic_category(), "cannot open a socket");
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
    if (count < static_cast<int>(kBatch)) return;
  }
}

DatagramBuffer BotSocket::Buffer() { return buffers.outgoing; }

void BotSocket::Send(const Route& /*route*/, size_t size) {
  send(descriptor_, buffers.outgoing.data(), size, 0);
}

}  // namespace statecraft
