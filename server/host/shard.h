#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "server/connections/worker_task.h"
#include "server/host/hosted_room.h"
#include "server/host/server_state.h"
#include "server/host/turn_scheduler.h"

namespace statecraft {

/// One worker's rooms: it seats the applicants, steps the rooms and has them send.
class Shard final : public WorkerTask, private ConnectionTable::Listener {
 public:
  /// `stopwatch` gives the time from within Advance. It only measures.
  Shard(ServerState& server, uint8_t worker, DatagramSink& sink, std::function<Time()> stopwatch);
  ~Shard() override;
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  ConnectionTable& connections() override { return connections_; }
  void Advance(Time now) override;
  Time NextDue() const override;
  void Stop(Time now) override;
  void ReadMail(Time now);

  /// Says goodbye to each seated peer for which `why` gives a reason. Returns how many that was.
  size_t DropEach(const std::function<std::optional<Refusal>(const Peer&)>& why, Time now);
  void DropBanned(Time now);

  const Counters& counters() { return connections_.counters(); }
  const StepStats::Totals& totals() const { return figures_.totals; }
  const DatagramSink& sink() const { return sink_; }
  /// By Seat::room.
  std::map<uint64_t, HostedRoom>& rooms() { return rooms_; }

 private:
  void OnJoinRequest(Peer& peer, const JoinRequest& request, Time now) override;
  void OnInput(Peer& peer, const wire::Input& input, Time now) override;
  void OnMessage(Peer& peer, const wire::ClientMessage& message, Time now) override;
  void OnLeaving(Peer& peer, std::string_view why, Time now) override;

  void SendList(Peer& peer, const std::vector<RoomListing>& rooms, Time now);
  void Claim(Peer& peer, const JoinRequest& request, Time now);
  void TakeSeat(Peer& peer, Time now);
  void Evict(const Seat& seat, Time now);
  /// Removes the room if it has nobody, and nobody on the way.
  void Prune(uint64_t room);
  void Run(HostedRoom& room, Time due, Time now);
  void Serve(HostedRoom& room, Time now);
  /// Has `then` called on this worker with the answer that it is later given, if the peer still
  /// waits.
  template <typename Answer>
  std::function<void(Answer)> WhenAnswered(
      const Peer& peer, std::function<void(Shard&, Peer&, const Answer&, Time)> then);

  ServerState& server_;
  uint8_t worker_;
  const DatagramSink& sink_;
  StepStats figures_;
  ConnectionTable connections_;
  SnapshotSender sender_;
  std::map<uint64_t, HostedRoom> rooms_;
  TurnScheduler scheduler_;
  /// To be closed once the timetable has been run.
  struct Leaver {
    Peer* peer;
    GoodbyeReason reason;
    std::string words;
  };
  std::vector<Leaver> leaving_;
  std::vector<HostedRoom*> broken_;
};

}  // namespace statecraft
