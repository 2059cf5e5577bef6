#include "client/load/bot_socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

#include "shared/base/format.h"
#include "shared/platform/host_names.h"
#include "shared/websocket/websocket.h"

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

// It does not wait for a TCP connection to be made.
struct Socket {
  Socket(int type, const std::string& address, uint16_t port, const std::string& source) {
    const Address remote = Lookup(address, port);
    const Address local = source.empty() ? Address(nullptr, freeaddrinfo) : Lookup(source, 0);
    descriptor = socket(remote->ai_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const int on = 1;
    if (descriptor < 0 || setsockopt(descriptor, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on) != 0 ||
        (type == SOCK_STREAM &&
         setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) ||
        (local && bind(descriptor, local->ai_addr, local->ai_addrlen) != 0) ||
        (connect(descriptor, remote->ai_addr, remote->ai_addrlen) != 0 && errno != EINPROGRESS)) {
      const int error = errno;
      if (descriptor >= 0) close(descriptor);
      throw std::system_error(error, std::generic_category(),
                              "cannot open a socket" + (local ? " from " + source : ""));
    }
  }
  ~Socket() { close(descriptor); }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  int descriptor = -1;
};

class UdpBotSocket final : public BotSocket {
 public:
  UdpBotSocket(const std::string& address, uint16_t port, const std::string& source)
      : socket_(SOCK_DGRAM, address, port, source),
        server_{.remote = ParseIp(address).value(), .port = port} {}

  void Drain(const Handler& handler) override {
    for (int batch = 0; batch < kMostBatches; ++batch) {
      for (size_t i = 0; i < kBatch; ++i) {
        Buffers::Envelope& it = buffers.envelopes[i];
        it.data = {it.bytes.data(), it.bytes.size()};
        buffers.headers[i].msg_hdr = {.msg_iov = &it.data,
                                      .msg_iovlen = 1,
                                      .msg_control = it.control.data(),
                                      .msg_controllen = it.control.size()};
      }
      const int count = recvmmsg(socket_.descriptor, buffers.headers.data(), kBatch, 0, nullptr);
      const Time now = Clock::now();
      const auto wall_now = std::chrono::system_clock::now();
      for (int i = 0; i < count; ++i) {
        handler(std::span(buffers.envelopes[i].bytes).first(buffers.headers[i].msg_len),
                now - AgeOf(buffers.headers[i].msg_hdr, wall_now));
      }
      if (std::cmp_less(count, kBatch)) return;
    }
  }

  // A connected socket is quicker, so it stays one until a fleet sends the bot elsewhere.
  void Send(const Route& route, size_t size) override {
    if (route == Route() && !roaming_) {
      send(socket_.descriptor, buffers.outgoing.data(), size, 0);
      return;
    }
    const sockaddr nowhere{.sa_family = AF_UNSPEC};
    if (!roaming_) roaming_ = connect(socket_.descriptor, &nowhere, sizeof nowhere) == 0;
    const Route& to = route == Route() ? server_ : route;
    if (IsV4(server_.remote)) {
      sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(to.port)};
      std::memcpy(&v4.sin_addr, &to.remote[sizeof(Ip) - sizeof v4.sin_addr], sizeof v4.sin_addr);
      if (IsV4(to.remote))
        sendto(socket_.descriptor, buffers.outgoing.data(), size, 0,
               reinterpret_cast<sockaddr*>(&v4), sizeof v4);
    } else {
      sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(to.port)};
      std::memcpy(&v6.sin6_addr, to.remote.data(), sizeof(Ip));
      sendto(socket_.descriptor, buffers.outgoing.data(), size, 0, reinterpret_cast<sockaddr*>(&v6),
             sizeof v6);
    }
  }

 private:
  Socket socket_;
  Route server_;
  bool roaming_ = false;
};

// As a browser does, it has a connection to each server of a fleet that it is talking to, and makes
// one again when it is lost.
class WebBotSocket final : public BotSocket {
 public:
  WebBotSocket(const std::string& address, uint16_t port, std::string source)
      : server_{address, port}, source_(std::move(source)) {
    lines_.push_back({Route(), std::make_unique<Link>(server_, source_), Clock::now()});
  }

  void Drain(const Handler& handler) override {
    thread_local MessageBatch messages;
    // By index, as the handler may send, and so add to them.
    for (size_t index = 0; index < lines_.size(); ++index) {  // NOLINT(modernize-loop-convert)
      for (int batch = 0; lines_[index].link && batch < kMostBatches; ++batch) {
        const auto [arrived, more] = Read(lines_[index].link, messages);
        messages.TakeEach([&](std::span<uint8_t> message) { handler(message, arrived); });
        if (!more) break;
      }
    }
  }

  void Send(const Route& route, size_t size) override {
    constexpr size_t kMostUnsent = 16'384;
    constexpr std::chrono::milliseconds kRetryPeriod{400};
    auto line = std::ranges::find(lines_, route, &Line::route);
    if (line == lines_.end()) line = lines_.insert(line, {route});
    if (!line->link) {
      if (Clock::now() < line->tried_at + kRetryPeriod) return;
      line->tried_at = Clock::now();
      try {
        line->link = std::make_unique<Link>(
            route == Route() ? server_ : HostPort{ToString(route.remote), route.port}, source_);
      } catch (const std::system_error&) {
        return;
      }
    }
    if (line->link->codec.output().size() < kMostUnsent)
      line->link->codec.Write(Buffer().first(size));
    line->link->Push();
  }

 private:
  struct Link {
    Link(const HostPort& to, const std::string& source)
        : socket(SOCK_STREAM, to.host, to.port, source),
          request(Format("GET / HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: "
                         "Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}\r\n\r\n",
                         to.ToString(), key)) {}

    void Push() {
      std::string& output = open ? codec.output() : request;
      if (!output.empty())
        output.erase(0,
                     std::max<ssize_t>(
                         send(socket.descriptor, output.data(), output.size(), MSG_NOSIGNAL), 0));
    }

    // False if the connection is over.
    bool Read(Bytes bytes, MessageBatch& messages) {
      constexpr size_t kLargestHead = 8192;
      if (open) return codec.Read(bytes, messages).has_value();
      reply += AsText(bytes);
      const size_t end = reply.find("\r\n\r\n");
      if (end == std::string::npos) return reply.size() < kLargestHead;
      open = reply.starts_with("HTTP/1.1 101") && reply.contains(WebSocketAccept(key));
      return open && codec.Read(AsBytes(reply).subspan(end + 4), messages);
    }

    Socket socket;
    std::string key = NewWebSocketKey();
    std::string request;
    std::string reply;
    bool open = false;
    WebSocketCodec codec{WebSocketCodec::Role::kClient};
  };

  struct Line {
    Route route;
    /// Null once it is lost.
    std::unique_ptr<Link> link;
    Time tried_at;
  };

  // Returns when the messages came, and whether there may be more.
  static std::pair<Time, bool> Read(std::unique_ptr<Link>& link, MessageBatch& messages) {
    thread_local std::array<uint8_t, 16'384> bytes;
    iovec data{bytes.data(), bytes.size()};
    auto& control = buffers.envelopes[0].control;
    msghdr header{.msg_iov = &data,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
    const ssize_t size = recvmsg(link->socket.descriptor, &header, 0);
    if (size > 0 ? link->Read(std::span(bytes).first(size), messages)
                 : size < 0 && errno == EAGAIN) {
      link->Push();
    } else {
      link.reset();
    }
    if (size <= 0) return {};
    return {Clock::now() - AgeOf(header, std::chrono::system_clock::now()),
            size == std::ssize(bytes)};
  }

  HostPort server_;
  std::string source_;
  std::vector<Line> lines_;
};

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

std::unique_ptr<BotSocket> BotSocket::Open(Transport transport, const std::string& address,
                                           uint16_t port, const std::string& source) {
  if (transport == Transport::kUdp) return std::make_unique<UdpBotSocket>(address, port, source);
  return std::make_unique<WebBotSocket>(address, port, source);
}

DatagramBuffer BotSocket::Buffer() { return buffers.outgoing; }

}  // namespace statecraft
