#pragma once

#include <memory>
#include <optional>
#include <string>

#include "shared/base/prefetch.h"
#include "shared/transport/address.h"
#include "shared/transport/packet.h"
#include "shared/transport/reliable.h"

namespace statecraft {

/// One end of an established connection. It has no socket and no clock.
class Connection {
 public:
  /// What a datagram held.
  struct Arrival {
    enum class Type : uint8_t {
      /// Forged, damaged or a repeat. Nothing has changed.
      kRejected,
      /// Authentic, but against the protocol.
      kViolation,
      kPlay,
      /// There may be messages to take.
      kReliable,
      kGoodbye,
      kPath,
    };
    Type type = Type::kRejected;
    /// The message of any but kReliable, inside the datagram.
    Bytes message;
  };

  static constexpr int kBurst = 32;

  static Connection ToServer(const Handshake& handshake, uint32_t id, const Route& route,
                             Time now) {
    return {PacketCipher(handshake, id), route, kLargestServerMessage, now};
  }
  static Connection ToClient(const Handshake& handshake, const Route& route, Time now) {
    return {PacketCipher(handshake, std::nullopt), route, kLargestClientMessage, now};
  }

  const Route& route() const { return route_; }
  void set_route(const Route& route) { route_ = route; }
  /// Starts to load what a packet of play reads.
  void Warm() const { Prefetch(this, reinterpret_cast<const char*>(&reliable_) + 1); }
  void set_id(uint32_t id) { cipher_.set_id(id); }
  /// How long it is since a packet was opened.
  Duration Silence(Time now) const { return now - heard_at_; }

  /// Decrypts `datagram` in place.
  Arrival Receive(std::span<uint8_t> datagram, Time now);
  std::optional<std::string> TakeMessage() { return reliable_.TakeMessage(); }

  /// Each returns the datagram's size.
  size_t Send(PacketType type, const Message& message, DatagramSink& sink) {
    return SendTo(route_, type, message, sink);
  }
  size_t SendTo(const Route& route, PacketType type, const Message& message, DatagramSink& sink) {
    const size_t size = cipher_.Seal(type, message, sink.Buffer());
    sink.Send(route, size);
    return size;
  }

  /// Queues a message, for Flush to send.
  void SendReliably(const SharedMessage& message) { reliable_.Send(message); }
  void SendReliably(const Message& message) { reliable_.Send(Share(message)); }

  /// Has Flush send something, to show that this end is still there.
  void Nudge() { reliable_.Nudge(); }
  const ReliableChannel& reliable() const { return reliable_; }
  /// The share of the other end's packets that has arrived, as two totals.
  std::pair<uint64_t, uint64_t> arrived_and_sent() const { return cipher_.opened_and_expected(); }

  /// Sends the reliable channel's fragments and acknowledgements that are due, up to `most`.
  /// Returns how many packets that was.
  int Flush(Time now, DatagramSink& sink, int most = kBurst) {
    return reliable_.idle() ? 0 : FlushReliable(now, sink, most);
  }

 private:
  Connection(const PacketCipher& cipher, const Route& route, size_t largest_message, Time now)
      : cipher_(cipher), route_(route), heard_at_(now), reliable_(largest_message) {}

  int FlushReliable(Time now, DatagramSink& sink, int most);

  PacketCipher cipher_;
  Route route_;
  Time heard_at_;
  ReliableChannel reliable_;
};

}  // namespace statecraft
