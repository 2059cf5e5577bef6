#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "shared/base/ip.h"

namespace statecraft {

using HttpHeaders = std::map<std::string, std::string>;

struct HttpRequest {
  std::string method;
  std::string path;
  /// By their names in lower case. Those of one name are joined with commas.
  HttpHeaders headers;
  std::string body;
  /// The other end of the connection.
  Ip peer{};

  /// Empty if there is no such header.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
  }
};

/// A connection that has left HTTP for another protocol. It carries plain text, even under TLS.
struct UpgradedSocket {
  int descriptor = -1;
  /// What came straight after the request.
  std::string early;
  /// Closes the connection when it goes, which must be before its server does.
  std::shared_ptr<void> owner;
};

struct HttpReply {
  int status = 200;
  std::string body;
  const char* type = "application/json";
  HttpHeaders headers;
  /// In place of `body`, with no copy: it must outlive the server.
  std::string_view lasting_body;
  /// With status 101: takes the connection, once the reply has gone.
  std::function<void(UpgradedSocket)> upgrade;

  /// With the body {"error": why}.
  static HttpReply Error(int status, const std::string& why);
};

struct HttpSettings {
  /// Empty for every interface.
  std::string address;
  /// 0 for any that is free.
  uint16_t port = 0;
  size_t most_connections = 0;
  /// Of those, how many may be on the clock. One more ends the oldest of the address that has most.
  size_t most_waiting = 0;
  /// For the whole request to arrive, and for each part of the reply to be taken.
  std::chrono::seconds patience{};
  size_t largest_head = 0;
  /// Gives each connection a thread, so that a handler may wait. Otherwise one thread serves all,
  /// and `patience` is for the request and the reply together.
  bool handler_waits = false;
  /// Every reply has these.
  HttpHeaders headers;
  /// In PEM, for https.
  std::string certificate;
  std::string private_key;
};

struct CannotListen : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Gives each connection one request, of bounded size and time. A slow client delays no other.
class HttpServer {
 public:
  static constexpr size_t kLargestBody = 16'384;

  /// Called on the server's own threads.
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  /// Throws CannotListen.
  HttpServer(HttpSettings settings, Handler handler);
  /// Waits for the handlers that are running.
  ~HttpServer();

  uint16_t port() const;

 private:
  class Daemon;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace statecraft
