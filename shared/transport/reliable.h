#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shared/base/ring.h"
#include "shared/motion/steps.h"

namespace statecraft {

namespace wire {
class Reliable;
}

/// Delivers messages once and in order, over packets that may be lost, doubled or reordered.
///
/// It doubles the number of fragments in flight each round trip, and halves it when many had to be
/// repeated. So a download fills a path with a little random loss, and yields on a congested one.
class ReliableChannel {
 public:
  static constexpr size_t kFragmentBytes = 1080;
  static constexpr uint32_t kWindow = 512;

  /// `largest_message` limits what the other end may send.
  explicit ReliableChannel(size_t largest_message) : largest_message_(largest_message) {}

  /// The message must not be empty. It is shared, so one manifest can go to every client.
  void Send(const std::shared_ptr<const std::string>& message) {
    queued_.Push(message);
    busy_ = true;
  }

  /// Has a packet sent, even if it has only acknowledgements.
  void Nudge() { busy_ = owes_ack_ = true; }

  /// Whether there is nothing to send, repeat or acknowledge.
  bool idle() const { return !busy_; }
  /// How many messages and fragments the other end has yet to take.
  size_t backlog() const { return queued_.size() + outgoing_.size(); }
  /// How many times it has sent a fragment.
  uint64_t sends() const { return sends_; }
  /// How much has arrived of a message that is not yet whole.
  size_t partial_bytes() const { return partial_.size(); }

  /// Fills `packet` and returns true if one is due.
  bool NextPacket(Time now, wire::Reliable& packet);

  /// False if the packet breaks the protocol or the limit, which should end the connection.
  [[nodiscard]] bool OnPacket(const wire::Reliable& packet, Time now);

  /// The next whole message. Call until empty after each packet.
  std::optional<std::string> TakeMessage();

 private:
  static constexpr uint32_t kFewestInFlight = 8;
  static constexpr uint32_t kMostInFlight = 256;

  struct Outgoing {
    std::shared_ptr<const std::string> message;
    std::string_view bytes;
    bool more = false;
    bool acknowledged = false;
    int sends = 0;
    Time first_sent_at;
    Time sent_at;
  };

  struct Incoming {
    std::string bytes;
    bool more = false;
  };

  std::optional<uint64_t> DueFragment(Time now);
  void Adapt(Time now);
  void Acknowledge(uint64_t number, Time now);
  [[nodiscard]] bool Take(const wire::Reliable& packet);
  void WriteAcks(wire::Reliable& packet);
  Duration RepeatDelay(int sends) const;

  bool busy_ = false;
  bool owes_ack_ = false;
  Ring<std::shared_ptr<const std::string>> queued_;
  /// How much of the first queued message has been cut into fragments.
  size_t cut_ = 0;
  Ring<Outgoing> outgoing_;
  std::optional<Duration> round_trip_;
  uint64_t sends_ = 0;
  uint32_t in_flight_ = 0;
  uint32_t allowed_ = 2 * kFewestInFlight;
  /// Since `allowed_` was last considered.
  Time round_began_;
  uint32_t round_sends_ = 0;
  uint32_t round_repeats_ = 0;

  size_t largest_message_;
  uint32_t received_ = 0;
  std::map<uint32_t, Incoming> early_;
  std::string partial_;
  Ring<std::string> whole_;
};

}  // namespace statecraft
