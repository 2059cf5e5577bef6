#pragma once

#include <optional>
#include <string>
#include <variant>

#include "shared/transport/connection.h"

namespace statecraft {

/// A client's side of the cookie and the handshake.
class HandshakeInitiator {
 public:
  struct Welcomed {
    Handshake handshake;
    uint32_t connection_id = 0;
  };
  struct WrongVersion {
    uint32_t server_version = 0;
  };
  struct Refused {
    std::string why;
  };
  using Outcome = std::variant<std::monostate, Welcomed, WrongVersion, Refused>;

  explicit HandshakeInitiator(const Route& route) : route_(route) {}

  /// Whether the server has sent anything.
  bool answered() const { return !cookie_.empty(); }

  /// Sends a hello if one is due. Returns how long it has been trying.
  Duration Update(Time now, DatagramSink& sink);
  /// Any bytes are safe.
  Outcome Receive(Bytes datagram, Time now, DatagramSink& sink);

 private:
  void SendHello(Time now, DatagramSink& sink);

  Route route_;
  uint32_t id_ = RandomWord();
  NoiseInitiator noise_{kNoisePrologue, KeyPair::Generate()};
  std::string cookie_;
  std::optional<Time> began_;
  Time sent_at_;
};

}  // namespace statecraft
