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
class ReliableChannel {
 public:
  static constexpr size_t kFragmentBytes = 1120;
  static constexpr uint32_t kWindow = 128;

  /// `largest_message` limits what the other end may send.
  explicit ReliableChannel(size_t largest_message) : largest_message_(largest_message) {}

  /// The message must not be empty. It is shared, so one manifest can go to every client.
  void Send(const std::shared_ptr<const std::string>& message);

  /// Whether there is nothing to send, repeat or acknowledge.
  bool idle() const { return outgoing_.empty() && !owes_ack_; }

  /// Fills `packet` and returns true if one is due.
  bool NextPacket(Time now, wire::Reliable& packet);

  /// False if the packet breaks the protocol or the limit, which should end the connection.
  [[nodiscard]] bool OnPacket(const wire::Reliable& packet, Time now);

  /// The next whole message. Call until empty after each packet.
  std::optional<std::string> TakeMessage();

 private:
  struct Outgoing {
    std::shared_ptr<const std::string> message;
    std::string_view bytes;
    bool more = false;
    bool acknowledged = false;
    int sends = 0;
    Time sent_at;
  };

  struct Incoming {
    std::string bytes;
    bool more = false;
  };

  void Acknowledge(uint64_t number, Time now);
  void WriteAcks(wire::Reliable& packet);
  Duration RepeatDelay(int sends) const;

  bool owes_ack_ = false;
  Ring<Outgoing> outgoing_;
  std::optional<Duration> round_trip_;

  size_t largest_message_;
  uint32_t received_ = 0;
  std::map<uint32_t, Incoming> early_;
  std::string partial_;
  Ring<std::string> whole_;
};

}  // namespace statecraft
