#pragma once

// The framing of datagrams, which proto/connection.proto describes.

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "shared/transport/cipher.h"
#include "shared/transport/datagram_sink.h"
#include "shared/transport/noise.h"

namespace google::protobuf {
class MessageLite;
}

namespace statecraft {

using Message = google::protobuf::MessageLite;

inline constexpr uint32_t kProtocolVersion = 1;
inline constexpr std::string_view kNoisePrologue = "statecraft";
inline constexpr size_t kSmallestHello = 128;
inline constexpr size_t kLargestClientMessage = size_t{16} << 10;
inline constexpr size_t kLargestServerMessage = size_t{16} << 20;

/// Where the byte that names a worker is, in a datagram to the server.
inline constexpr size_t kSteeringOffset = 1;
/// The size of the type and the id that start a datagram to the server.
inline constexpr size_t kAddressedBytes = 5;

enum class PacketType : uint8_t {
  kHello = 1,
  kChallenge,
  kWelcome,
  kPlay,
  kReliable,
  kGoodbye,
  kPath
};

/// Writes the type and, for a datagram to the server, the id. Returns their size.
size_t WriteHeader(PacketType type, std::optional<uint32_t> id, DatagramBuffer out);

/// Writes a datagram that is not encrypted, and returns its size.
size_t WriteClear(PacketType type, std::optional<uint32_t> id, std::string_view body,
                  DatagramBuffer out);

/// The id in a datagram to the server, which has at least kAddressedBytes.
inline uint32_t ReadId(Bytes datagram) {
  return uint32_t{datagram[1]} << 24 | uint32_t{datagram[2]} << 16 | uint32_t{datagram[3]} << 8 |
         datagram[4];
}

/// An encoded message, which any number of connections can send.
using SharedMessage = std::shared_ptr<const std::string>;
SharedMessage Share(const Message& message);

[[nodiscard]] bool Parse(Bytes bytes, Message& message);

/// Seals one end's packets and opens the other's, each at most once.
class PacketCipher {
 public:
  /// A client passes the id that it puts on its packets.
  PacketCipher(const Handshake& handshake, std::optional<uint32_t> id)
      : send_key_(handshake.send_key), receive_key_(handshake.receive_key), id_(id) {}

  void set_id(uint32_t id) { id_ = id; }

  /// How many packets have been opened, and how many the other end had sent by the newest.
  std::pair<uint64_t, uint64_t> opened_and_expected() const { return {open_count_, expected_}; }

  /// Returns the datagram's size. The message must fit.
  size_t Seal(PacketType type, const Message& message, DatagramBuffer out);

  /// Decrypts in place and returns the message. Nothing if the packet is forged, a repeat, or too
  /// old to tell.
  std::optional<Bytes> Open(std::span<uint8_t> datagram);

 private:
  static constexpr uint64_t kWindow = 64;

  Key send_key_;
  Key receive_key_;
  uint64_t sent_ = 0;
  /// One more than the highest number opened. Bit i of `opened_` is for `expected_ - 1 - i`.
  uint64_t expected_ = 0;
  uint64_t opened_ = 0;
  uint64_t open_count_ = 0;
  std::optional<uint32_t> id_;
};

}  // namespace statecraft
