#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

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

  /// `stopwatch` gives the time from within Advance. It only measures.
  Shard(ServerState& server, Mailboxes& mailboxes, uint8_t worker, DatagramSink& sink,
        std::function<Time()> stopwatch);
  ~Shard() override;
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  void Expect(Bytes datagram) const override;
  void Receive(std::span<uint8_t> datagram, const Route& route, Time now) override;
  void Advance(Time now) override;
  Time NextDue() const override;
  void set_wake(const std::function<void()>& wake) override { mailboxes_[worker_].set_wake(wake); }
  void Stop(Time now) override;
  const Counters& counters() override { return connections_.counters(); }

  void ReadMail(Time now);
  /// For a Task. Says goodbye to each member whom `check` refuses, and returns how many that was.
  size_t DropEach(const std::function<Verdict(const Member&)>& check, Time now);

  const ConnectionTable& connections() const { return connections_; }
  const StepStats::Totals& totals() const { return figures_.totals; }
  const DatagramSink& sink() const { return sink_; }
  /// By Seat::room.
  std::map<uint64_t, HostedRoom>& rooms() { return rooms_; }

 private:
  /// What an open connection is for.
  struct Attachment {
    HostedRoom* room = nullptr;
    Member* member = nullptr;
  };

  void OnInput(ClientConnection& connection, const wire::Input& input, Time now) override;
  void OnMessage(ClientConnection& connection, const wire::ClientMessage& message,
                 Time now) override;
  void OnNewNetwork(ClientConnection& connection) override;
  void Forward(uint8_t worker, Bytes datagram, const Route& route) override;
  void ReturnId(uint32_t id) override;
  Attachment& AttachmentOf(uint32_t id);
  void TakeTurn(HostedRoom& room, Time due, Time now);
  void SendSnapshots(HostedRoom& room, Time now);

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
  void TakeSeat(ClientConnection& connection, const Seat& seat, const JoinRequest& request,
                Time now);
  HostedRoom& OpenRoom(const Seat& seat, Time now);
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
  StepStats figures_;
  ConnectionTable connections_;
  SnapshotSender sender_;
  std::map<uint64_t, HostedRoom> rooms_;
  /// By ConnectionIds::IndexOf.
  std::vector<Attachment> attachments_;
  TurnScheduler scheduler_;
};

}  // namespace statecraft
