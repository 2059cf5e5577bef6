#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "server/access/address_book.h"
#include "shared/transport/connection.h"

namespace statecraft {
namespace wire {
class Goodbye;
}

/// The server's end of one connection. It belongs to one worker's ConnectionTable at a time. Others
/// read its `id` and send on its `link`, and leave the rest to the table.
struct ClientConnection {
  /// The handshake is answered, and Join has not arrived. The client's Noise message and the answer
  /// are kept in case it asks again.
  struct Greeted {
    Time deadline;
    std::string hello;
    std::string welcome;
  };
  /// Join has arrived, and the listener has not yet taken it on.
  struct Asking {
    Time deadline;
  };
  /// The listener gets its input and messages, flushes it and times it out.
  struct Open {};
  /// It has been told goodbye, and is told again if it goes on sending.
  struct Closing {
    Time deadline;
    std::shared_ptr<const wire::Goodbye> goodbye;
  };
  using State = std::variant<Greeted, Asking, Open, Closing>;

  /// A new address that has been sent a secret, and has not sent it back.
  struct PathChallenge {
    Route route;
    uint64_t secret = 0;
    Time next_at;
  };

  ClientConnection(Connection established, Greeted greeted)
      : state(std::move(greeted)), link(std::move(established)) {}

  template <typename Which>
  bool Is() const {
    return std::holds_alternative<Which>(state);
  }
  bool open() const { return Is<Open>(); }
  /// When the table drops it; nothing while it is open.
  std::optional<Time> deadline() const {
    if (const auto* greeted = std::get_if<Greeted>(&state)) return greeted->deadline;
    if (const auto* asking = std::get_if<Asking>(&state)) return asking->deadline;
    if (const auto* closing = std::get_if<Closing>(&state)) return closing->deadline;
    return std::nullopt;
  }
  const Ip& address() const { return link.route().remote; }

  /// Starts to load what a packet of play reads.
  void Warm() const {
    // The variant's index is at its end.
    Prefetch(reinterpret_cast<const char*>(&state + 1) - 1, &link);
    link.Warm();
  }

  State state;
  uint32_t id = 0;
  /// The id that it had on another worker, which forwards its packets until it uses the new one.
  std::optional<uint32_t> old_id;
  /// Fragments sent to it, each of which it may answer outside its limits.
  uint32_t acks_owed = 0;
  TokenBucket packets;
  TokenBucket bytes;
  Connection link;

  /// Unique to the connection.
  Key handshake_hash{};
  AddressBook::Lease lease;
  std::unique_ptr<PathChallenge> challenge;
  /// Of what it is sent on the reliable channel.
  TokenBucket fragments;
};

}  // namespace statecraft
