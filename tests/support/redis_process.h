#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/http.h"
#include "tests/support/process.h"

namespace statecraft {

/// A redis-server on a free loopback port, with a password.
class RedisProcess {
 public:
  /// `options` go on its command line. With the usual ones, it says that it writes to disk.
  explicit RedisProcess(std::vector<std::string> options = {"--appendonly", "yes"})
      : options_(std::move(options)) {
    Start();
  }

  /// It comes back empty, on the same port.
  void Start() {
    home_.emplace();
    std::vector<std::string> command = {"redis-server", "--bind",        "127.0.0.1", "--port",
                                        port_,          "--save",        "",          "--dir",
                                        home_->path(),  "--requirepass", "p@ss/word"};
    command.append_range(options_);
    process_.emplace(command, *home_);
    process_->Await("Ready to accept");
  }
  void Kill() { process_.reset(); }

  const std::string& port() const { return port_; }
  std::string url() const { return "redis://:p%40ss%2Fword@127.0.0.1:" + port_ + "/2"; }

  /// Has redis-cli run a command in that database, and gives what it prints.
  std::string Cli(const std::vector<std::string>& words) const {
    std::vector<std::string> command = {"redis-cli", "-p", port_, "-a", "p@ss/word", "-n", "2"};
    command.append_range(words);
    Process cli(command, *home_);
    cli.Wait();
    return cli.out();
  }

 private:
  std::vector<std::string> options_;
  std::optional<TempFolder> home_;
  std::string port_ = FreePort();
  std::optional<Process> process_;
};

}  // namespace statecraft
