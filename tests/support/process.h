#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/folders.h"

namespace statecraft {

/// A program that runs beside the test, with its output in files. It is killed when this goes.
class Process {
 public:
  /// `command[0]` is one of the built programs, or else is looked for on the PATH. Its state and
  /// cache folders are `home`.
  Process(std::vector<std::string> command, const TempFolder& home,
          const std::vector<std::string>& more_environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit status, or 128 plus the signal. Throws if it is still running after two minutes.
  int Wait();
  void Signal(int signal) const;
  /// Waits for it to end, however long that takes.
  void Join();

  std::string out() const;
  std::string err() const;
  /// Waits for `text` on either stream, and returns the word after it. Throws after a minute.
  std::string Await(const std::string& text) const;

  /// Waits for `text` in standard output after `from`, and returns where it ends.
  size_t AwaitOutput(const std::string& text, size_t from) const;

 private:
  void WaitUntil(const std::string& text, const std::function<bool()>& said) const;

  TempFolder streams_;
  pid_t pid_ = -1;
  int status_ = -1;
};

/// A statecraft-server on a free loopback port.
class ServerProcess : public Process {
 public:
  ServerProcess(std::vector<std::string> arguments, const TempFolder& home,
                const std::vector<std::string>& more_environment = {});

  std::string admin_port() const { return Await("dashboard: http://127.0.0.1:"); }
  const std::string& port() const { return port_; }
  std::string address() const { return "127.0.0.1:" + port_; }
  /// The command of a client that joins it, with no window.
  std::vector<std::string> HeadlessClient(const std::string& name = "player") const {
    return {"statecraft-client", address(), "--headless", "--name", name};
  }

 private:
  std::string port_;
};

/// For running Wine with its files in `home`.
inline std::vector<std::string> WineEnvironment(const TempFolder& home) {
  return {"WINEPREFIX=" + (home.path() / "wine").string(), "WINEDEBUG=-all",
          // No offers to download Mono or Gecko, and no windows.
          "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", "DISPLAY=", "LC_ALL=C.UTF-8"};
}

}  // namespace statecraft
