#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace statecraft {

struct HttpRequest {
  std::string method;
  std::string path;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  /// Empty if there is no such header.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
  }
};

struct HttpReply {
  int status = 200;
  std::string body;
  const char* type = "application/json";

  /// With the body {"error": why}.
  static HttpReply Error(int status, const std::string& why);
};

/// Gives each connection one request, of bounded size and time, and a thread of its own, so that a
/// slow client delays no other.
class HttpServer {
 public:
  static constexpr size_t kMostConnections = 512;
  static constexpr size_t kLargestHead = 65'536;
  static constexpr size_t kLargestBody = 16'384;
  /// For the whole request to arrive, and for each part of the reply to be taken.
  static constexpr unsigned kPatienceSeconds = 2;

  /// Called on several threads at once.
  using Handler = std::function<HttpReply(const HttpRequest&)>;
  using Headers = std::map<std::string, std::string>;

  /// Port 0 is any that is free. Every reply has the `headers`. Near `most_connections`, a new one
  /// ends the
  /// oldest that has not made its request. Throws std::runtime_error if it
  /// cannot listen.
  HttpServer(const std::string& address, uint16_t port, size_t most_connections, Headers headers,
             Handler handler);
  /// Waits for the handlers that are running.
  ~HttpServer();

  uint16_t port() const;

 private:
  class Daemon;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace statecraft
