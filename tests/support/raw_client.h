#pragma once

#include <optional>
#include <vector>

#include "shared/transport/connection.h"
#include "tests/support/match.h"

namespace statecraft {

/// A client that shakes hands properly, and then sends whatever it is told to and reads nothing.
class RawClient {
 public:
  /// The match's links must be sound.
  explicit RawClient(Match& match);

  /// Sends a Join that is right, but for what `more` holds: an encoded wire::Join to merge in.
  void Join(std::string_view more = {});
  void Send(PacketType type, const Message& message) { connection_->Send(type, message, links_); }
  void SendReliably(std::string_view message);

  TestClient& links() { return links_; }

 private:
  Match& match_;
  TestClient& links_;
  Key handshake_hash_{};
  std::optional<Connection> connection_;
};

/// A hello with any version, cookie and key.
std::vector<uint8_t> Hello(uint32_t version, const std::string& cookie = "", int key = 0);

}  // namespace statecraft
