#include "shared/transport/reliable.h"

#include "proto/connection.pb.h"

namespace statecraft {

using std::chrono::milliseconds;

std::optional<uint64_t> ReliableChannel::DueFragment(Time now) {
  // Repeats keep within the allowance too, so that a dead path is not flooded.
  uint32_t waiting = 0;
  for (uint64_t number = outgoing_.first(); number < outgoing_.next() && waiting < allowed_;
       ++number) {
    const Outgoing& fragment = outgoing_[number];
    if (fragment.acknowledged) continue;
    if (now >= fragment.sent_at + RepeatDelay(fragment.sends)) return number;
    ++waiting;
  }
  if (queued_.empty() || in_flight_ >= allowed_ || outgoing_.size() == kWindow) return std::nullopt;
  const std::string_view left = std::string_view(*queued_.front()).substr(cut_);
  const bool more = left.size() > kFragmentBytes;
  outgoing_.Push(
      {.message = queued_.front(), .bytes = left.substr(0, kFragmentBytes), .more = more});
  cut_ = more ? cut_ + kFragmentBytes : 0;
  if (!more) {
    queued_.front().reset();
    queued_.Pop();
  }
  ++in_flight_;
  return outgoing_.next() - 1;
}

void ReliableChannel::Adapt(Time now) {
  if (now < round_began_ + RepeatDelay(1)) return;
  if (round_repeats_ * 8 > round_sends_) {
    allowed_ = std::max(allowed_ / 2, kFewestInFlight);
  } else if (round_sends_ >= allowed_) {
    allowed_ = std::min(allowed_ * 2, kMostInFlight);
  }
  round_began_ = now;
  round_sends_ = round_repeats_ = 0;
}

bool ReliableChannel::NextPacket(Time now, wire::Reliable& packet) {
  packet.Clear();
  Adapt(now);
  const std::optional<uint64_t> number = DueFragment(now);
  if (number) {
    Outgoing& fragment = outgoing_[*number];
    ++sends_;
    ++round_sends_;
    if (++fragment.sends > 1) ++round_repeats_;
    if (fragment.sends == 1) fragment.first_sent_at = now;
    fragment.sent_at = now;
    packet.set_number(*number);
    packet.set_fragment(fragment.bytes.data(), fragment.bytes.size());
    packet.set_more(fragment.more);
  }
  const bool due = number || owes_ack_;
  if (due) WriteAcks(packet);
  busy_ = backlog() > 0;
  return due;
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
  // After a repeat there is no telling which copy was answered, so the sample may be too long and
  // is capped. Without it, a path slower than the repeat delay would never be measured.
  Duration sample = std::max(now - fragment.first_sent_at, Duration::zero());
  if (fragment.sends > 1) sample = std::min(sample, RepeatDelay(1) * 3 / 2);
  round_trip_ = (round_trip_.value_or(sample) * 7 + sample) / 8;
  fragment = {.acknowledged = true};
  --in_flight_;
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

  owes_ack_ = owes_ack_ || !packet.fragment().empty();
  busy_ = owes_ack_ || backlog() > 0;
  return packet.fragment().empty() || Take(packet);
}

bool ReliableChannel::Take(const wire::Reliable& packet) {
  if (packet.number() < received_) return true;
  if (packet.number() - received_ >= kWindow || packet.fragment().size() > kFragmentBytes) {
    return false;
  }
  // An end that takes only small messages holds few fragments out of order; the rest come again.
  constexpr size_t kFewestHeld = 32;
  if (packet.number() - received_ > std::max(kFewestHeld, largest_message_ / kFragmentBytes))
    return true;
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
