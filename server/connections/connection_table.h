#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/connections/handshake_responder.h"
#include "server/connections/worker_task.h"
#include "server/log/log.h"
#include "shared/base/ring.h"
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
///
/// Closing never calls back, so it is safe anywhere. It queues a Departure, and the listener takes
/// those after each Receive, and before and after each Advance. Until then it can go on using the
/// connection.
class ConnectionTable {
 public:
  /// What the connections are for. Each call may close the connection.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// The connection is dropped in 10 s, unless it is given to Open or MoveOut.
    virtual void OnJoinRequest(ClientConnection& connection, const JoinRequest& request,
                               Time now) = 0;
    /// Whether the request is for a seat that its player has.
    virtual bool HoldsSeat(const JoinRequest& /*request*/) const { return false; }
    /// These three are for open connections only.
    virtual void OnInput(ClientConnection& connection, const wire::Input& input, Time now) = 0;
    virtual void OnMessage(ClientConnection& connection, const wire::ClientMessage& message,
                           Time now) = 0;
    virtual void OnNewNetwork(ClientConnection& /*connection*/) {}
    /// These two follow MoveOut only. The first has another worker's table Receive a datagram, and
    /// the second has the table that the id is from call EndForwarding.
    virtual void Forward(uint8_t /*worker*/, Bytes /*datagram*/, const Route& /*route*/) {}
    virtual void ReturnId(uint32_t /*id*/) {}
  };

  /// A connection is no longer open.
  struct Departure {
    uint32_t id = 0;
    /// "left", or "was dropped: " and why.
    std::string how;
    /// One that the table has finished with lives on here.
    std::unique_ptr<ClientConnection> remains;
  };

  /// What one connection may send, beside its acknowledgements of the reliable channel.
  static constexpr Rate kPackets{240, 480};
  static constexpr Rate kBytes{100'000, 200'000};
  /// Of the connections that are not open. Beyond this, the oldest are dropped.
  static constexpr size_t kMostInLobby = 4096;

  /// `download_rate` is the most that one connection's reliable channel sends, in bytes a second.
  ConnectionTable(ListenerState& listener_state, uint8_t worker, DatagramSink& sink,
                  Listener& listener, uint32_t download_rate = 10'000'000);
  ~ConnectionTable();
  ConnectionTable(const ConnectionTable&) = delete;
  ConnectionTable& operator=(const ConnectionTable&) = delete;

  /// Says that Receive will soon get this datagram, so that its connection can be loaded meanwhile.
  void Expect(Bytes datagram) const;
  /// Any bytes are safe. Decrypts them in place.
  void Receive(std::span<uint8_t> datagram, const Route& route, Time now);
  /// Runs the key exchanges and time-outs that are due.
  void Advance(Time now);
  /// Time::max() if it has no work until a datagram arrives.
  Time NextDue() const;
  /// Until then, datagrams should not wait a whole snapshot to be read: joins, downloads or pings
  /// are under way, or too many would pile up.
  Time hurry_until() const { return ids_.size() > kManyConnections ? Time::max() : hurry_until_; }

  /// The connection that had this id and hash, if it is still asking.
  ClientConnection* FindAsking(uint32_t id, const Key& handshake_hash) const;
  /// Takes a connection out of the lobby. From then on, the listener flushes it and times it out.
  void Open(ClientConnection& connection);
  /// Gives up a connection that is asking, for another worker's table to Adopt. Its packets are
  /// forwarded until it uses its new id.
  std::unique_ptr<ClientConnection> MoveOut(ClientConnection& connection, uint8_t worker);
  ClientConnection& Adopt(std::unique_ptr<ClientConnection> connection) {
    return ids_.Add(std::move(connection));
  }
  void EndForwarding(uint32_t id) { ids_.Free(id); }
  /// Tells a connection that is asking that the server is still there.
  void KeepWaiting(ClientConnection& connection, Time now);
  /// Says that rooms are late, so that handshakes and downloads all but stop for a moment.
  void YieldToPlay(Time now) { yield_until_ = now + 4 * kStepDuration; }

  /// Sends what is due on its reliable channel: a packet at least, and more as the limits allow.
  void Flush(ClientConnection& connection, Time now) {
    if (!connection.link.reliable().idle()) FlushReliable(connection, 1, now);
  }

  bool has_departures() const { return !departures_.empty(); }
  std::vector<Departure> TakeDepartures() { return std::exchange(departures_, {}); }

  /// Says goodbye, unless it has already. The connection stays a little, in case that is lost.
  void Close(ClientConnection& connection, GoodbyeReason reason, const std::string& detail,
             Time now, const ServerContact* next = nullptr);
  /// The same, counted and logged.
  void Refuse(ClientConnection& connection, const Refusal& refusal, Time now);
  /// Each is told of one of `others` to go to.
  void CloseAll(Time now, std::span<const ServerContact> others = {});

  Counters& counters() { return counters_; }
  /// The same, with what the socket has lost.
  const Counters& Totals();
  LimitedLog& log() { return log_; }
  size_t lobby_size() const { return lobby_.size(); }

 private:
  /// A connection's deadline and id.
  using LobbyKey = std::pair<Time, uint32_t>;
  /// A request that waits for its address's turn to try a secret.
  struct InLine {
    uint32_t id = 0;
    Key handshake_hash{};
    std::shared_ptr<const wire::Join> join;
    Ip address{};
    AddressBook::Place place;
    Time until;
  };

  static constexpr size_t kManyConnections = 1000;

  void Hurry(Time now) { hurry_until_ = now + std::chrono::seconds(1); }
  void OnInput(ClientConnection& connection, Time now);
  void OnPacket(ClientConnection& connection, std::span<uint8_t> datagram, const Route& route,
                Time now);
  void Challenge(ClientConnection& connection, const Route& route, Time now);
  void OnPathAnswer(ClientConnection& connection, Bytes bytes, const Route& route, Time now);
  void OnMessages(ClientConnection& connection, Time now);
  void OnJoin(ClientConnection& connection, const wire::Join& join, Time now);
  /// A wrong password counts against `from`.
  void Review(ClientConnection& connection, const wire::Join& join, const Ip& from, Time now);
  void MoveLine(Time now);
  void FlushReliable(ClientConnection& connection, int at_least, Time now);
  void SetState(ClientConnection& connection, ClientConnection::State state);
  void LeaveState(ClientConnection& connection);
  void ReleaseOldId(ClientConnection& connection);
  std::unique_ptr<ClientConnection> Remove(ClientConnection& connection);

  ListenerState& listener_state_;
  DatagramSink& sink_;
  Listener& listener_;
  Counters counters_;
  ConnectionIds ids_;
  HandshakeResponder handshakes_;
  /// Reused, so that play allocates nothing.
  std::unique_ptr<wire::Input> input_;
  std::map<LobbyKey, ClientConnection*> lobby_;
  std::vector<Departure> departures_;
  Time next_greetings_;
  Time hurry_until_;
  Time yield_until_;
  std::vector<InLine> line_;
  Time next_move_;
  const Rate fragments_;
  LimitedLog log_;
  /// The packets that downloads may still send in this slice, and when that began.
  int bulk_left_ = 0;
  Time bulk_renewed_at_;
};

}  // namespace statecraft
