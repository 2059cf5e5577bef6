#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/connections/handshake_responder.h"
#include "server/log/log.h"
#include "shared/transport/server_contact.h"

namespace statecraft {

namespace wire {
class ClientMessage;
class Input;
class Join;
}  // namespace wire

/// The reasons of wire::Goodbye that a server gives.
enum class GoodbyeReason : uint8_t {
  kFull = 1,
  kRefused,
  kStopping,
  kTimedOut,
  kKicked,
  kRedirected,
  kUnavailable
};

/// One worker's connections, from hello to goodbye: it greets them, admits them, holds them to
/// their limits and follows their addresses. It has no socket and no clock, and knows nothing of
/// rooms.
class ConnectionTable {
 public:
  /// What the connections are for. Each call may close the peer.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// It stays in the lobby, and is dropped in 10 s, unless it is given to Seat or Move.
    virtual void OnJoinRequest(Peer& peer, const JoinRequest& request, Time now) = 0;
    /// These are for seated peers only.
    virtual void OnInput(Peer& peer, const wire::Input& input, Time now) = 0;
    virtual void OnMessage(Peer& peer, const wire::ClientMessage& message, Time now) = 0;
    virtual void OnLeaving(Peer& peer, std::string_view why, Time now) = 0;
  };

  /// What one connection may send, beside its acknowledgements of the reliable channel.
  static constexpr Rate kPackets{240, 480};
  static constexpr Rate kBytes{100'000, 200'000};
  /// Of the peers that have no seat. Beyond this, the oldest are dropped.
  static constexpr size_t kMostInLobby = 4096;

  ConnectionTable(ListenerState& listener_state, uint8_t worker, DatagramSink& sink,
                  Listener& listener);
  ~ConnectionTable();
  ConnectionTable(const ConnectionTable&) = delete;
  ConnectionTable& operator=(const ConnectionTable&) = delete;

  /// Says that Receive will soon get this datagram, so that its peer can be loaded meanwhile.
  void Expect(Bytes datagram) const;
  /// Any bytes are safe. Decrypts them in place.
  void Receive(std::span<uint8_t> datagram, const Route& route, Time now);
  /// Runs the key exchanges and time-outs that are due.
  void Advance(Time now);
  /// Time::max() if it has no work until a datagram arrives.
  Time NextDue() const;
  /// Until then, datagrams should not wait a whole snapshot to be read: joins, downloads or pings
  /// are under way, or too many would pile up.
  Time hurry_until() const { return peers_.size() > kManyPeers ? Time::max() : hurry_until_; }

  /// The peer that had this id and hash, if it is still waiting for a seat.
  Peer* FindAsking(uint32_t id, const Key& handshake_hash) const;
  /// Takes a peer out of the lobby. From then on, the listener flushes it and times it out.
  void Seat(Peer& peer);
  /// Posts a peer to another worker, which gives it to Adopt.
  void Move(Peer& peer, uint8_t worker);
  Peer& Adopt(std::unique_ptr<Peer> peer) { return peers_.Add(std::move(peer)); }
  void Release(const Mailbox::Released& letter) { peers_.Free(letter.id); }

  /// Sends what is due on its reliable channel.
  void Flush(Peer& peer, Time now) {
    if (!peer.connection.reliable().idle()) FlushReliable(peer, now);
  }
  /// Says goodbye. The peer stays a little, in case that is lost.
  void Close(Peer& peer, GoodbyeReason reason, const std::string& detail, Time now,
             const ServerContact* next = nullptr);
  /// The same, counted and logged.
  void Refuse(Peer& peer, const Refusal& refusal, Time now);
  /// Each is told of one of `others` to go to.
  void CloseAll(Time now, std::span<const ServerContact> others = {});

  Counters& counters() { return counters_; }
  LimitedLog& log() { return log_; }
  size_t lobby_size() const { return lobby_.size(); }

 private:
  /// A peer's deadline and id.
  using LobbyKey = std::pair<Time, uint32_t>;

  static constexpr size_t kManyPeers = 1000;

  void Hurry(Time now) { hurry_until_ = now + std::chrono::seconds(1); }
  void OnInput(Peer& peer, Time now);
  void OnPacket(Peer& peer, std::span<uint8_t> datagram, const Route& route, Time now);
  void Challenge(Peer& peer, const Route& route, Time now);
  void OnPathAnswer(Peer& peer, Bytes bytes, const Route& route, Time now);
  void OnMessages(Peer& peer, Time now);
  void OnJoin(Peer& peer, const wire::Join& join, Time now);
  void FlushReliable(Peer& peer, Time now);
  void EnterLobby(Peer& peer, Time deadline);
  void LeaveLobby(Peer& peer);
  void ReleaseOldId(Peer& peer);
  void Destroy(Peer& peer);

  ListenerState& listener_state_;
  DatagramSink& sink_;
  Listener& listener_;
  Counters counters_;
  ConnectionIds peers_;
  HandshakeResponder handshakes_;
  /// Reused, so that play allocates nothing.
  std::unique_ptr<wire::Input> input_;
  std::map<LobbyKey, Peer*> lobby_;
  Time next_greetings_;
  Time hurry_until_;
  LimitedLog log_;
  /// The packets that downloads may still send in this slice, and when that began.
  int bulk_left_ = 0;
  Time bulk_renewed_at_;
};

}  // namespace statecraft
