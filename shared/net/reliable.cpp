#include "shared/net/reliable.h"

#include "proto/connection.pb.h"

namespace statecraft {

using std::chrono::milliseconds;

void ReliableChannel::Send(const std::shared_ptr<const std::string>& message) {
  for (std::string_view left = *message; !left.empty();) {
    const std::string_view bytes = left.substr(0, kFragmentBytes);
    left.remove_prefix(bytes.size());
    outgoing_.Push({.message = message, .bytes = bytes, .more = !left.empty()});
  }
}

bool ReliableChannel::NextPacket(Time now, wire::Reliable& packet) {
  packet.Clear();
  const uint64_t end = std::min(outgoing_.next(), outgoing_.first() + kWindow);
  for (uint64_t number = outgoing_.first(); number < end; ++number) {
    Outgoing& fragment = outgoing_[number];
    if (fragment.acknowledged) continue;
    if (fragment.sends > 0 && now < fragment.sent_at + RepeatDelay(fragment.sends)) continue;
    ++fragment.sends;
    fragment.sent_at = now;
    packet.set_number(number);
    packet.set_fragment(fragment.bytes.data(), fragment.bytes.size());
    packet.set_more(fragment.more);
    break;
  }
  if (packet.fragment().empty() && !owes_ack_) return false;
  WriteAcks(packet);
  return true;
}

Duration ReliableChannel::RepeatDelay(int sends) const {
  // The margin covers the other end holding its acknowledgement until it next sends.
  const Duration first = round_trip_ ? *round_trip_ * 5 / 4 + milliseconds(50) : milliseconds(200);
  return first * std::clamp(sends - 1, 1, 4);
}

void ReliableChannel::WriteAcks(wire::Reliable& packet) {
  owes_ack_ = false;
  packet.set_received(received_);
  for (const auto& [number, fragment] : early_) {
    std::string& bits = *packet.mutable_received_after();
    const uint32_t bit = number - received_;
    bits.resize(bit / 8 + 1);
    bits.back() = static_cast<char>(bits.back() | 1 << bit % 8);
  }
}

void ReliableChannel::Acknowledge(uint64_t number, Time now) {
  if (number < outgoing_.first() || number >= outgoing_.next()) return;
  Outgoing& fragment = outgoing_[number];
  if (fragment.acknowledged) return;
  // After a repeat, there is no telling which copy was answered.
  if (fragment.sends == 1) {
    const Duration sample = std::max(now - fragment.sent_at, Duration::zero());
    round_trip_ = (round_trip_.value_or(sample) * 7 + sample) / 8;
  }
  fragment = {.acknowledged = true};
}

bool ReliableChannel::OnPacket(const wire::Reliable& packet, Time now) {
  const std::string& bits = packet.received_after();
  if (packet.received() > outgoing_.next() || bits.size() > kWindow / 8) return false;
  for (uint64_t number = outgoing_.first(); number < packet.received(); ++number) {
    Acknowledge(number, now);
  }
  for (size_t bit = 0; bit < bits.size() * 8; ++bit) {
    if ((bits[bit / 8] >> bit % 8 & 1) != 0) Acknowledge(packet.received() + bit, now);
  }
  while (!outgoing_.empty() && outgoing_.front().acknowledged) outgoing_.Pop();

  if (packet.fragment().empty()) return true;
  owes_ack_ = true;
  if (packet.number() < received_) return true;
  if (packet.number() - received_ >= kWindow || packet.fragment().size() > kFragmentBytes) {
    return false;
  }
  early_.try_emplace(packet.number(), Incoming{packet.fragment(), packet.more()});
  while (auto next = early_.extract(received_)) {
    ++received_;
    partial_ += next.mapped().bytes;
    if (partial_.size() > largest_message_) return false;
    if (!next.mapped().more) whole_.Push(std::exchange(partial_, {}));
  }
  return true;
}

std::optional<std::string> ReliableChannel::TakeMessage() {
  if (whole_.empty()) return std::nullopt;
  std::string message = std::move(whole_.front());
  whole_.Pop();
  return message;
}

}  // namespace statecraft
