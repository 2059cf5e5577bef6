#include "shared/transport/connection.h"

#include "proto/connection.pb.h"

namespace statecraft {

Connection::Arrival Connection::Receive(std::span<uint8_t> datagram, Time now) {
  using Type = Arrival::Type;
  const std::optional<Bytes> message = cipher_.Open(datagram);
  if (!message) return {};
  heard_at_ = now;
  switch (static_cast<PacketType>(datagram[0])) {
    case PacketType::kPlay:
      return {Type::kPlay, *message};
    case PacketType::kGoodbye:
      return {Type::kGoodbye, *message};
    case PacketType::kPath:
      return {Type::kPath, *message};
    case PacketType::kReliable: {
      wire::Reliable packet;
      const bool valid = Parse(*message, packet) && reliable_.OnPacket(packet, now);
      return {valid ? Type::kReliable : Type::kViolation};
    }
    default:
      return {Type::kViolation};
  }
}

int Connection::FlushReliable(Time now, DatagramSink& sink, int most) {
  wire::Reliable packet;
  int sent = 0;
  for (; sent < most && reliable_.NextPacket(now, packet); ++sent)
    Send(PacketType::kReliable, packet, sink);
  return sent;
}

}  // namespace statecraft
