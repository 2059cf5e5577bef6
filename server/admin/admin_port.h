#pragma once

#include <optional>
#include <string>

#include "server/admin/operations.h"
#include "server/http/http_server.h"

namespace statecraft {

struct AdminSettings {
  static constexpr size_t kMostConnections = 512;

  std::string address = "127.0.0.1";
  /// 0 for any that is free.
  uint16_t port = 0;
  /// Needed on any address but loopback.
  std::string token;
  size_t most_connections = kMostConnections;

  /// Throws std::runtime_error if they would leave the port open to others.
  void Check() const;
};

/// Serves the dashboard and the API over HTTP, on threads of its own, to whoever may use them.
class AdminPort {
 public:
  /// Throws std::runtime_error if it cannot listen.
  AdminPort(const AdminSettings& settings, Host& server, Operations& operations);

  uint16_t port() const { return http_->port(); }

 private:
  std::optional<HttpServer> http_;
};

}  // namespace statecraft
