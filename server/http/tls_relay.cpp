#include "server/http/tls_relay.h"

#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <utility>

#include "server/http/short_queues.h"
#include "shared/base/format.h"

namespace statecraft {

// One connection: the peer's socket, and our end of the plain one. It owns both.
class TlsRelay::Tunnel {
 public:
  Tunnel(int network, int plain, gnutls_certificate_credentials_t credentials)
      : network_(network), plain_(plain) {
    if (gnutls_init(&session_, GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL) < 0) {
      session_ = nullptr;
      return;
    }
    gnutls_set_default_priority(session_);
    gnutls_credentials_set(session_, GNUTLS_CRD_CERTIFICATE, credentials);
    gnutls_transport_set_int(session_, network);
  }

  ~Tunnel() {
    if (session_ != nullptr) gnutls_deinit(session_);
    close(network_);
    close(plain_);
  }

  Tunnel(const Tunnel&) = delete;
  Tunnel& operator=(const Tunnel&) = delete;

  // Moves all that it can, each way. False when it is over.
  bool Pump() {
    if (session_ == nullptr) return false;
    if (!ready_) {
      const int outcome = gnutls_handshake(session_);
      ready_ = outcome == GNUTLS_E_SUCCESS;
      // The library gives up on one that takes too long, by closing its end.
      char byte = 0;
      if (!ready_) return Waits(outcome) && recv(plain_, &byte, 1, MSG_PEEK) != 0;
    }
    return PumpIn() && PumpOut();
  }

 private:
  using Record = std::array<char, 16'384>;

  static bool Waits(ssize_t outcome) {
    return outcome == GNUTLS_E_AGAIN || outcome == GNUTLS_E_INTERRUPTED;
  }

  bool PumpIn() {
    while (!peer_done_) {
      if (inward_.empty()) {
        Record record;
        const ssize_t size = gnutls_record_recv(session_, record.data(), record.size());
        if (size < 0) return Waits(size);
        peer_done_ = size == 0;
        inward_.assign(record.data(), size);
      }
      const ssize_t sent = peer_done_ ? shutdown(plain_, SHUT_WR)
                                      : send(plain_, inward_.data(), inward_.size(), MSG_NOSIGNAL);
      if (sent < 0) {
        // If the other end has closed, its last words are still to go out.
        peer_done_ = peer_done_ || errno != EAGAIN;
        break;
      }
      inward_.erase(0, sent);
    }
    return true;
  }

  bool PumpOut() {
    while (true) {
      if (outward_.empty()) {
        Record record;
        const ssize_t size = recv(plain_, record.data(), record.size(), 0);
        if (size < 0 && errno == EAGAIN) return true;
        if (size <= 0) {
          gnutls_bye(session_, GNUTLS_SHUT_WR);
          return false;
        }
        outward_.assign(record.data(), size);
      }
      const ssize_t sent = gnutls_record_send(session_, outward_.data(), outward_.size());
      if (sent < 0) return Waits(sent);
      outward_.erase(0, sent);
    }
  }

  int network_;
  int plain_;
  gnutls_session_t session_ = nullptr;
  bool ready_ = false;
  bool peer_done_ = false;
  /// At most a record each, that the other side has not yet taken.
  std::string inward_;
  std::string outward_;
};

TlsRelay::TlsRelay(std::string certificate, std::string private_key) {
  const auto datum = [](std::string& text) {
    return gnutls_datum_t{reinterpret_cast<unsigned char*>(text.data()),
                          static_cast<unsigned>(text.size())};
  };
  const gnutls_datum_t chain = datum(certificate);
  const gnutls_datum_t key = datum(private_key);
  gnutls_certificate_credentials_t credentials = nullptr;
  if (gnutls_certificate_allocate_credentials(&credentials) < 0) throw std::bad_alloc();
  credentials_.reset(credentials, gnutls_certificate_free_credentials);
  const int fault =
      gnutls_certificate_set_x509_key_mem(credentials, &chain, &key, GNUTLS_X509_FMT_PEM);
  if (fault < 0)
    throw std::runtime_error(
        Format("the certificate and its key must be a pair, in PEM, with no passphrase: {}",
               gnutls_strerror(fault)));
  epoll_ = epoll_create1(EPOLL_CLOEXEC);
}

TlsRelay::~TlsRelay() {
  close(listener_);
  close(epoll_);
}

// By edge, so whatever is told of must be worked until it would block.
bool TlsRelay::Watch(int socket, uint64_t number) const {
  epoll_event event{EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, {.u64 = number}};
  return epoll_ctl(epoll_, EPOLL_CTL_ADD, socket, &event) == 0;
}

bool TlsRelay::Listen(const addrinfo& address) {
  constexpr int kOn = 1;
  constexpr int kOff = 0;
  listener_ = socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  setsockopt(listener_, SOL_SOCKET, SO_REUSEADDR, &kOn, sizeof kOn);
  if (address.ai_family == AF_INET6)
    setsockopt(listener_, IPPROTO_IPV6, IPV6_V6ONLY, &kOff, sizeof kOff);
  if (bind(listener_, address.ai_addr, address.ai_addrlen) == 0 &&
      listen(listener_, SOMAXCONN) == 0 && Watch(listener_, 0))
    return true;
  close(std::exchange(listener_, -1));
  return false;
}

uint16_t TlsRelay::port() const {
  // The port is in the same place for both versions of IP.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

void TlsRelay::Accept(MHD_Daemon* daemon) {
  constexpr int kFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;
  while (true) {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    const int network = accept4(listener_, reinterpret_cast<sockaddr*>(&peer), &size, kFlags);
    if (network < 0 && errno == ECONNABORTED) continue;
    if (network < 0) return;
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | kFlags, 0, ends.data()) != 0) {
      close(network);
      continue;
    }
    KeepQueuesShort(network);
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &kMostUnsentBytes, sizeof kMostUnsentBytes);
    auto tunnel = std::make_unique<Tunnel>(network, ends[0], credentials_.get());
    const uint64_t number = ++last_number_;
    // The library takes its end even when it has too many connections to keep it.
    const bool added =
        MHD_add_connection(daemon, ends[1], reinterpret_cast<sockaddr*>(&peer), size) == MHD_YES;
    if (added && Watch(network, number) && Watch(ends[0], number))
      tunnels_.emplace(number, std::move(tunnel));
  }
}

void TlsRelay::Run(MHD_Daemon* daemon) {
  std::array<epoll_event, 256> events;
  const int count = epoll_wait(epoll_, events.data(), events.size(), 0);
  for (int i = 0; i < count; ++i) {
    const uint64_t number = events[i].data.u64;
    if (number == 0) Accept(daemon);
    const auto found = tunnels_.find(number);
    if (found != tunnels_.end() && !found->second->Pump()) tunnels_.erase(found);
  }
}

}  // namespace statecraft
