#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/client.h"
#include "client/core/ending.h"
#include "client/core/handshake_initiator.h"
#include "shared/transport/server_contact.h"

namespace statecraft {

namespace wire {
class Joined;
}

/// A client's hold on a seat, over as many connections as that takes. It shakes hands, joins,
/// follows a fleet's redirections, and connects anew when the server falls silent.
class Uplink {
 public:
  static constexpr std::chrono::seconds kConnectLimit{5};
  /// After so long a silence it also tries a new connection.
  static constexpr std::chrono::seconds kRedialAfter{3};

  /// Both must outlive it.
  Uplink(const ClientOptions& options, DatagramSink& sink) : options_(options), sink_(sink) {}

  /// Any bytes are safe. Decrypts them in place, and returns the snapshot if that is what they
  /// hold.
  std::optional<Bytes> Receive(std::span<uint8_t> datagram, Time now);
  /// Call until empty after each datagram.
  std::optional<std::string> TakeMessage();
  /// Call with the message that says so.
  void OnSeated(const wire::Joined& joined, Time now);
  /// Sends what is due, and gives up on what has taken too long.
  void Update(Time now);

  /// These need seated().
  void SendInput(const Message& input, Time now);
  void SendReliably(const Message& message) { connection_->SendReliably(message); }

  /// Says goodbye, unless it is over already.
  void Quit(Ending::Reason reason, std::string message);
  const std::optional<Ending>& ending() const { return ending_; }

  /// Whether the present connection has a seat.
  bool seated() const { return seated_ && !ending_; }
  /// Whether it has had a seat, and is trying to get back to it or to another.
  bool reconnecting() const { return attempt_ > 0 && (handshake_ || !seated_) && !ending_; }
  /// Null between connections.
  const Connection* connection() const { return connection_ ? &*connection_ : nullptr; }
  const std::string& room() const { return room_; }
  const std::string& invite() const { return invite_; }

 private:
  /// With no contact, the server that the user named.
  using Target = std::optional<ServerContact>;

  void Dial(const Target& target, bool redirected);
  void DialNext();
  void HangUp();
  void OnGreeting(Bytes datagram, Time now);
  std::optional<std::string> CheckKey(const Key& key);
  void SendJoin(const Key& handshake_hash);
  void OnGoodbye(Bytes bytes, Time now);
  /// True if it has given up.
  bool TimeOut(Time now);

  const ClientOptions& options_;
  DatagramSink& sink_;
  const Key player_key_ = options_.player_key.value_or(RandomKey());
  const uint64_t session_ = RandomLong();
  /// 0 until it has first had a seat.
  uint32_t attempt_ = 0;
  std::optional<Ending> ending_;

  std::optional<Connection> connection_;
  bool seated_ = false;
  Time sent_at_;
  /// Of the handshake in progress, or else the last.
  std::unique_ptr<HandshakeInitiator> handshake_;
  Target target_;
  bool redirected_ = false;
  Time dial_after_;
  /// Since it last dialled of its own accord.
  int redirections_ = 0;
  bool ever_redirected_ = false;

  /// When it began, and from its first seat on, when it last heard from the server that had one.
  std::optional<Time> patient_since_;
  Duration grace_{};
  std::optional<Key> named_servers_key_;
  /// The server with the seat, and then the others of its fleet.
  std::vector<Target> servers_ = {std::nullopt};
  size_t next_server_ = 0;
  std::string room_ = options_.room;
  std::string invite_ = options_.invite;
};

}  // namespace statecraft
