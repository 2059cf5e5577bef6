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
  /// How many of those one address can be, so that it cannot shut the others out.
  static constexpr size_t kMostGreetedPerAddress = 512;

  Gate(const Commons& commons, PeerTable& peers, DatagramSink& sink, Counters& counters)
      : commons_(commons), peers_(peers), sink_(sink), counters_(counters) {}

  /// A key exchange takes about 0.1 ms. Doing only this many at a time keeps a rush of joins from
  /// making a room late.
  static constexpr size_t kGreetingsPerSlice = 8;

  void OnHello(Bytes datagram, const Route& route, Time now);
  /// Whether any proven hello waits for its key exchange.
  bool waiting() const { return !queue_.empty(); }
  /// Answers the oldest of them. Returns the peer that it adds, unless the hello was no good.
  Peer* GreetNext(Time now);

  /// Call when a peer is no longer waiting to join.
  void Forget(Peer& peer);

 private:
  std::string Cookie(const Route& route, std::string_view noise, int64_t period) const;
  void Enqueue(const std::string& noise, const Route& route);
  void Release(const std::string& noise, const Ip& remote);
  void Send(PacketType type, std::string_view body, const Route& route);

  const Commons& commons_;
  PeerTable& peers_;
  DatagramSink& sink_;
  Counters& counters_;
  /// By Peer::hello; null while it is in the queue. Not hashed, as clients choose the keys.
  std::map<std::string, Peer*> greeted_;
  std::map<Ip, size_t> greeted_from_;
  Ring<std::pair<std::string, Route>> queue_;
};

}  // namespace statecraft
