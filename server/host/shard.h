#pragma once

#include <deque>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "server/capacity/fair_queue.h"
#include "server/connections/connection_table.h"
#include "server/host/hosted_room.h"
#include "server/host/mailbox.h"
#include "server/host/server_state.h"
#include "server/host/turn_scheduler.h"

namespace statecraft {

/// One worker's rooms: it seats those who ask to join, steps the rooms and has them send.
class Shard final : public WorkerTask, private ConnectionTable::Listener {
 public:
  /// Something to do on a shard's thread, between steps.
  using Task = std::move_only_function<void(Shard&, Time now)>;
  /// By worker.
  using Mailboxes = std::deque<Mailbox<Task>>;

  Shard(ServerState& server, Mailboxes& mailboxes, uint8_t worker, DatagramSink& sink,
        Stopwatch stopwatch = {});
  ~Shard() override;
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  void Expect(Bytes datagram) const override;
  void Receive(std::span<uint8_t> datagram, const Route& route, Time now) override;
  void Advance(Time now) override;
  Time NextDue() const override;
  void set_wake(const std::function<void()>& wake) override { mailboxes_[worker_].set_wake(wake); }
  void Stop(Time now) override;
  const Counters& counters() override { return connections_.Totals(); }

  void ReadMail(Time now);
  /// Waits until the rooms that are aside are ready for Advance. False if there is none.
  bool AwaitHelpers();
  /// For a Task. Closes a room, if it is here, to get its memory back.
  void Sacrifice(uint64_t room, Time now);
  /// For a Task. Says goodbye to each member whom `check` refuses, and returns how many that was.
  size_t DropEach(const std::function<Verdict(const Member&)>& check, Time now);

  const ConnectionTable& connections() const { return connections_; }
  const StepStats::Totals& totals() const { return figures_.totals; }
  const DatagramSink& sink() const { return sink_; }
  /// Each HostedRoom, the oldest first.
  auto rooms() { return rooms_ | std::views::values | std::views::transform(&Tenant::room); }
  /// By Seat::room. Null if it is not here.
  HostedRoom* FindRoom(uint64_t id);

 private:
  /// A room, and how it stands with its turns.
  struct Tenant {
    Tenant(ServerState& server, SnapshotSender& sender, const Stopwatch& stopwatch,
           const Seat& seat)
        : room(server, sender, stopwatch, seat) {}

    /// The turns that have come due and are not over, and when the first of them did.
    uint32_t owed = 0;
    Time due;
    Time last_due;
    /// Whether that one's steps have been taken, and how many players it has served.
    bool sending = false;
    uint32_t served = 0;
    uint32_t turns = 0;
    uint32_t lost_turns = 0;
    FairQueue::Tag tag;
    HostedRoom room;
  };
  /// A request for which there is no headroom just now.
  struct Hopeful {
    uint32_t id = 0;
    Key handshake_hash{};
    JoinRequest request;
    Time until;
  };
  /// What an open connection is for.
  struct Attachment {
    HostedRoom* room = nullptr;
    Member* member = nullptr;
  };

  void OnInput(ClientConnection& connection, const wire::Input& input, Time now) override;
  void OnMessage(ClientConnection& connection, const wire::ClientMessage& message,
                 Time now) override;
  bool HoldsSeat(const JoinRequest& request) const override {
    return server_.directory.HasSeatFor(request);
  }
  void OnNewNetwork(ClientConnection& connection) override;
  void Forward(uint8_t worker, Bytes datagram, const Route& route) override;
  void ReturnId(uint32_t id) override;
  Attachment& AttachmentOf(uint32_t id);

  // In shard_turns.cpp.
  void OnDue(Tenant& tenant, Time due, Time now);
  void TakeBack(Time now);
  void TakeTurns(Time now);
  /// Goes on with its first turn, until that is over, has gone aside or has had a slice.
  void Serve(Tenant& tenant, Time now);
  /// False if it has stopped short, at `until`.
  bool SendSnapshots(Tenant& tenant, Time until, Time now);
  /// The worker's own time since the last call, without any long wait for the processor.
  Duration Lap();
  /// Closes the room if `work` throws.
  void Guard(HostedRoom& room, Time now, const auto& work);
  void CloseRoom(HostedRoom& room, const std::string& why, const char* for_players, Time now);
  void Review(Time now);

  // In shard_seating.cpp.
  void OnJoinRequest(ClientConnection& connection, const JoinRequest& request, Time now) override;
  /// Has `then` called on this worker with the answer that it is later given, if the connection
  /// still waits.
  template <typename Answer>
  std::function<void(Answer)> WhenAnswered(
      const ClientConnection& connection,
      std::function<void(Shard&, ClientConnection&, const Answer&, Time)> then);
  void SendList(ClientConnection& connection, const std::vector<RoomListing>& rooms, Time now);
  void Claim(ClientConnection& connection, const JoinRequest& request, Time now);
  /// Seats or refuses it. False, doing neither, if it can wait `until` then for headroom.
  bool TryClaim(ClientConnection& connection, const JoinRequest& request, Time until, Time now);
  void RetryClaims(Time now);
  /// Has the seat's worker give it to the connection.
  void HandOver(ClientConnection& connection, const Directory::Grant& grant,
                const JoinRequest& request, Time now);
  void TakeSeat(ClientConnection& connection, const Seat& seat, const JoinRequest& request,
                Time now);
  /// Null if there is no memory for it.
  HostedRoom* OpenRoom(const Seat& seat, Time now);
  void SendJoined(ClientConnection& connection, const Seat& seat, bool resumed) const;
  void Evict(const Seat& seat, Time now);
  /// The one place where members are removed. Nothing that is iterating over rooms calls it.
  void RemoveDeparted(Time now);
  /// Removes the room if it has nobody, and nobody on the way.
  void Prune(uint64_t room);

  ServerState& server_;
  Mailboxes& mailboxes_;
  uint8_t worker_;
  const DatagramSink& sink_;
  const Stopwatch stopwatch_;
  StepStats figures_;
  ConnectionTable connections_;
  SnapshotSender sender_;
  std::map<uint64_t, Tenant> rooms_;
  /// By ConnectionIds::IndexOf.
  std::vector<Attachment> attachments_;
  TurnScheduler scheduler_;
  FairQueue queue_;
  /// The ids of the rooms that are.
  std::vector<uint64_t> aside_;
  Time advanced_at_;
  /// For Lap: by the wall, and what the thread's clock should then have shown.
  Time lapped_at_;
  Duration lapped_cpu_{};

  LoadMeter meter_;
  Time next_review_;
  /// Reused, so that play allocates nothing.
  std::vector<RoomLoad> room_loads_;
  LimitedLog load_log_;
  std::vector<Hopeful> hopefuls_;
  /// Until then, waiting has been of no use, so nobody is made to.
  Time hopeless_until_;
};

}  // namespace statecraft
