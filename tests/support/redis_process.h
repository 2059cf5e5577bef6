#pragma once

#include <optional>
#include <string>

#include "tests/support/http.h"
#include "tests/support/process.h"

namespace statecraft {

/// A redis-server on a free loopback port, with a password and no files.
class RedisProcess {
 public:
  RedisProcess() { Start(); }

  /// It comes back empty, on the same port.
  void Start() {
    process_.emplace(
        std::vector<std::string>{"redis-server", "--bind", "127.0.0.1", "--port", port_, "--save",
                                 "", "--dir", home_.path(), "--requirepass", "p@ss/word"},
        home_);
    process_->Await("Ready to accept");
  }
  void Kill() { process_.reset(); }

  std::string url() const { return "redis://:p%40ss%2Fword@127.0.0.1:" + port_ + "/2"; }

 private:
  TempFolder home_;
  std::string port_ = FreePort();
  std::optional<Process> process_;
};

}  // namespace statecraft
