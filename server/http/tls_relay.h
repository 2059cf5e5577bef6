#pragma once

#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <netdb.h>

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>

namespace statecraft {

/// Takes TLS connections, and hands each to the HTTP library as a plain socket. It is used by the
/// thread that runs the library.
///
/// The library has TLS of its own, but version 0.9.75 passes a WebSocket through that 4 bytes at a
/// time, each in a record of its own.
class TlsRelay {
 public:
  /// Both are PEM. Throws std::runtime_error unless they are a pair.
  TlsRelay(std::string certificate, std::string private_key);
  ~TlsRelay();
  TlsRelay(const TlsRelay&) = delete;
  TlsRelay& operator=(const TlsRelay&) = delete;

  /// False if the address cannot be had.
  bool Listen(const addrinfo& address);
  uint16_t port() const;

  /// Readable while Run has work.
  int descriptor() const { return epoll_; }
  void Run(MHD_Daemon* daemon);

 private:
  class Tunnel;

  void Accept(MHD_Daemon* daemon);
  bool Watch(int socket, uint64_t number) const;

  std::shared_ptr<gnutls_certificate_credentials_st> credentials_;
  int epoll_ = -1;
  int listener_ = -1;
  /// By number. The listener's is 0.
  std::unordered_map<uint64_t, std::unique_ptr<Tunnel>> tunnels_;
  uint64_t last_number_ = 0;
};

}  // namespace statecraft
