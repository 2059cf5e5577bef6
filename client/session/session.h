#pragma once

#include <optional>
#include <string>

#include "client/native/profile.h"
#include "client/native/udp_client.h"
#include "shared/input_script/input_script.h"

namespace statecraft {

/// What the command line asks of a client.
struct SessionOptions {
  std::string server;
  /// The session adds the player's key, the cache and the hooks.
  ClientOptions client{.name = "player"};
  std::string script;
  std::string state_folder;
  /// From joining.
  std::optional<double> seconds;
  bool trace = false;
  /// Fetch the map, the art and the roster.
  bool with_assets = false;
};

/// A connection with its script, trace and time limit.
class Session {
 public:
  /// Throws std::runtime_error for a bad address or script.
  explicit Session(const SessionOptions& options);

  Client& client() { return udp_.client(); }
  const HostPort& server() const { return server_; }

  /// Does what is due, waiting up to `wait` for a datagram. False once the session is over.
  bool Poll(Duration wait);

  /// The line that says why it failed, if it is over and did.
  std::optional<std::string> Failure();

 private:
  ClientOptions Hooks(const SessionOptions& options);

  HostPort server_;
  Profile profile_;
  InputScript script_;
  std::optional<uint32_t> last_frame_;
  UdpClient udp_;
};

/// To standard error.
void PrintChat(const ChatLine& line);

}  // namespace statecraft
