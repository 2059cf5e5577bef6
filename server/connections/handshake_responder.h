#pragma once

#include <map>
#include <string>

#include "server/connections/connection_ids.h"
#include "server/connections/counters.h"
#include "server/connections/listener_state.h"

namespace statecraft {

/// Answers hellos. It keeps nothing, and does no key exchange, for an address that is unproven.
class HandshakeResponder {
 public:
  /// How many proven hellos can wait for their key exchange on one worker.
  static constexpr size_t kMostWaiting = 1024;
  /// A key exchange takes about 0.1 ms. Doing only this many at a time keeps a rush of joins from
  /// making a room late.
  static constexpr size_t kGreetingsPerSlice = 8;

  HandshakeResponder(ListenerState& listener_state, ConnectionIds& connections, DatagramSink& sink,
                     Counters& counters)
      : listener_state_(listener_state), ids_(connections), sink_(sink), counters_(counters) {}

  void OnHello(Bytes datagram, const Route& route, Time now);

  /// Whether any proven hello waits for its key exchange.
  bool waiting() const { return !queue_.empty(); }
  /// Answers the oldest of them. Returns the connection that it adds, unless the hello was no good.
  ClientConnection* GreetNext(Time now);
  /// Call when a connection leaves this state.
  void Forget(const ClientConnection::Greeted& greeted) { greeted_.erase(greeted.hello); }

 private:
  struct Waiting {
    std::string noise;
    Route route;
    AddressBook::Lease lease;
  };

  std::string Cookie(const Route& route, std::string_view noise, int64_t period) const;
  /// Refuses if the client should stop trying.
  Verdict Enqueue(const std::string& noise, const Route& route, Time now);
  void Send(PacketType type, std::string_view body, const Route& route);

  ListenerState& listener_state_;
  ConnectionIds& ids_;
  DatagramSink& sink_;
  Counters& counters_;
  /// By Greeted::hello; null while it is in the queue. Not hashed, as clients choose the keys.
  std::map<std::string, ClientConnection*> greeted_;
  Ring<Waiting> queue_;
};

}  // namespace statecraft
