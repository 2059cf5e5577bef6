#pragma once

#include <optional>
#include <string>

#include "shared/base/format.h"
#include "tests/support/eventually.h"
#include "tests/support/http.h"
#include "tests/support/process.h"

namespace statecraft {

/// A real nginx on a free loopback port.
class Nginx {
 public:
  /// `locations` goes in its one server block.
  explicit Nginx(const std::string& locations)
      : settings_(home_.Write(
            "nginx.conf",
            Format("daemon off; master_process off; pid pid; events {{}} http {{ "
                   "access_log off; client_body_temp_path t; proxy_temp_path t; "
                   "fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t; "
                   "types {{ text/html html; text/javascript js; application/wasm wasm; }} "
                   "server {{ listen 127.0.0.1:{}; {} }} }}",
                   port_, locations))) {
    Start();
  }

  void Start() {
    process_.emplace(
        std::vector<std::string>{"nginx", "-e", "stderr", "-p", home_.path(), "-c", settings_},
        home_);
    Eventually("nginx", [&] { return Http{port_}.Get("/").status != 0; });
  }
  /// Cuts every connection.
  void Kill() { process_.reset(); }
  const std::string& port() const { return port_; }

 private:
  TempFolder home_;
  std::string port_ = FreePort();
  std::string settings_;
  std::optional<Process> process_;
};

}  // namespace statecraft
