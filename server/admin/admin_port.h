#pragma once

#include <memory>
#include <string>
#include <thread>

#include "server/admin/operations.h"

namespace httplib {
class Server;
}

namespace statecraft {

struct AdminSettings {
  std::string address = "127.0.0.1";
  /// 0 for any that is free.
  uint16_t port = 0;
  /// Needed on any address but loopback.
  std::string token;

  /// Throws std::runtime_error if they would leave the port open to others.
  void Check() const;
};

/// Serves the dashboard and the API over HTTP, on threads of its own, to whoever may use them.
class AdminPort {
 public:
  /// Throws std::runtime_error if it cannot listen.
  AdminPort(const AdminSettings& settings, Commons& commons, Operations& operations);
  ~AdminPort();
  AdminPort(const AdminPort&) = delete;
  AdminPort& operator=(const AdminPort&) = delete;

  uint16_t port() const { return port_; }

 private:
  std::unique_ptr<httplib::Server> http_;
  uint16_t port_;
  std::thread thread_;
};

}  // namespace statecraft
