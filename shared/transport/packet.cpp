#include "shared/transport/packet.h"

#include <google/protobuf/message_lite.h>

#include <algorithm>
#include <stdexcept>

namespace statecraft {
namespace {

constexpr size_t kNumberBytes = 2;

void RequireFit(size_t size) {
  if (size > kLargestDatagram) throw std::logic_error("a message does not fit in a datagram");
}

}  // namespace

size_t WriteHeader(PacketType type, std::optional<uint32_t> id, DatagramBuffer out) {
  out[0] = static_cast<uint8_t>(type);
  if (!id) return 1;
  for (size_t i = 0; i < 4; ++i) out[1 + i] = static_cast<uint8_t>(*id >> (24 - 8 * i));
  return kAddressedBytes;
}

size_t WriteClear(PacketType type, std::optional<uint32_t> id, std::string_view body,
                  DatagramBuffer out) {
  const size_t header = WriteHeader(type, id, out);
  RequireFit(header + body.size());
  std::ranges::copy(AsBytes(body), out.subspan(header).begin());
  return header + body.size();
}

SharedMessage Share(const Message& message) {
  return std::make_shared<const std::string>(message.SerializeAsString());
}

bool Parse(Bytes bytes, Message& message) {
  return message.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

size_t PacketCipher::Seal(PacketType type, const Message& message, DatagramBuffer out) {
  size_t header = WriteHeader(type, id_, out);
  out[header++] = static_cast<uint8_t>(sent_ >> 8);
  out[header++] = static_cast<uint8_t>(sent_);
  const size_t sealed = message.ByteSizeLong() + kTagBytes;
  RequireFit(header + sealed);
  message.SerializeWithCachedSizesToArray(&out[header]);
  Encrypt(send_key_, sent_++, out.first(header), out.subspan(header, sealed));
  return header + sealed;
}

std::optional<Bytes> PacketCipher::Open(std::span<uint8_t> datagram) {
  const size_t header = (id_ ? 1 : kAddressedBytes) + kNumberBytes;
  if (datagram.size() < header + kTagBytes) return std::nullopt;
  const unsigned low_bits = unsigned{datagram[header - 2]} << 8 | datagram[header - 1];
  const int64_t ahead = static_cast<int16_t>(low_bits - expected_);
  if (ahead < 0) {
    const uint64_t bit = -ahead - 1;
    if (bit >= std::min(kWindow, expected_) || (opened_ >> bit & 1) != 0) return std::nullopt;
  }
  const uint64_t number = expected_ + ahead;
  if (!Decrypt(receive_key_, number, datagram.first(header), datagram.subspan(header))) {
    return std::nullopt;
  }
  if (ahead >= 0) {
    const uint64_t shift = ahead + 1;
    opened_ = shift < kWindow ? opened_ << shift : 0;
    expected_ = number + 1;
  }
  ++open_count_;
  opened_ |= uint64_t{1} << (expected_ - 1 - number);
  return datagram.subspan(header, datagram.size() - header - kTagBytes);
}

}  // namespace statecraft
