#pragma once

#include <map>
#include <string>

#include "server/host/commons.h"
#include "server/host/counters.h"
#include "server/host/peer_table.h"

namespace statecraft {

/// Answers hellos. It keeps nothing, and does no key exchange, for an address that is unproven.
class Gate {
 public:
  /// How many clients can be between the handshake and Join on one worker.
  static constexpr size_t kMostGreeted = 4096;

  Gate(const Commons& commons, PeerTable& peers, DatagramSink& sink, Counters& counters)
      : commons_(commons), peers_(peers), sink_(sink), counters_(counters) {}

  /// Returns the peer that it has added, if this hello completes a handshake.
  Peer* OnHello(Bytes datagram, const Route& route, Time now);

  /// Call when a peer is no longer waiting to join.
  void Forget(Peer& peer);

 private:
  std::string Cookie(const Route& route, std::string_view noise, int64_t period) const;
  Peer* Greet(const std::string& noise, const Route& route, Time now);
  void Send(PacketType type, std::string_view body, const Route& route);

  const Commons& commons_;
  PeerTable& peers_;
  DatagramSink& sink_;
  Counters& counters_;
  /// By Peer::hello. Not hashed, as clients choose the keys.
  std::map<std::string, Peer*> greeted_;
};

}  // namespace statecraft
