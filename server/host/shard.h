#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "server/host/gate.h"
#include "server/host/hosted_room.h"
#include "server/host/log_limit.h"
#include "server/host/timetable.h"

namespace statecraft {

namespace wire {
class Join;
}

/// All that one worker does, with no socket and no clock: it is handed datagrams and the time.
class Shard {
 public:
  /// `stopwatch` gives the time from within Advance. It only measures how late steps are.
  Shard(Commons& commons, uint8_t worker, DatagramSink& sink, std::function<Time()> stopwatch);
  ~Shard();
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  /// Any bytes are safe. Decrypts them in place.
  void Receive(std::span<uint8_t> datagram, const Route& route, Time now);
  /// Says that Receive will soon get this datagram, so that its peer can be loaded meanwhile.
  void Expect(Bytes datagram) const;
  /// Deals with what other workers have posted.
  void ReadMail(Time now);
  /// Runs the steps, snapshots and time-outs that are due.
  void Advance(Time now);
  /// When Advance next has work; nothing if it has none until a datagram or a letter arrives.
  std::optional<Time> NextDue() const;
  /// Says goodbye to every client.
  void Stop(Time now);

  const Counters& counters() const { return counters_; }
  /// Null if the room is not on this worker.
  Room* FindRoom(std::string_view name);

 private:
  struct Messages;

  void OnPacket(Peer& peer, std::span<uint8_t> datagram, Time now);
  void OnInput(Peer& peer, Bytes bytes);
  void OnMessages(Peer& peer, Time now);
  void Join(Peer& peer, const wire::Join& request, Time now);
  void TakeSeat(Peer& peer, Time now);

  void Serve(HostedRoom& room, Time now);
  void Flush(Peer& peer, Time now);
  void SweepLobby(Time now);
  void Greet(Time now);

  /// Frees the seat and says goodbye. The peer stays a little, in case that is lost.
  void Close(Peer& peer, int reason, std::string detail, Time now);
  void SendGoodbye(Peer& peer);
  void Unseat(Peer& peer, std::string_view why, Time now);
  void ReleaseOldId(Peer& peer);
  void Destroy(Peer& peer);

  Commons& commons_;
  uint8_t worker_;
  DatagramSink& sink_;
  std::function<Time()> stopwatch_;
  Counters counters_;
  PeerTable peers_;
  Gate gate_;
  /// By Seat::room.
  std::map<uint64_t, HostedRoom> rooms_;
  Timetable timetable_;
  SnapshotWriter writer_;
  std::unique_ptr<Messages> messages_;
  /// The peers that have no seat, by id.
  std::map<uint32_t, Peer*> lobby_;
  Time next_sweep_;
  Time next_greetings_;
  std::vector<Peer*> expired_;
  LogLimit log_limit_;
  /// The packets that downloads may still send in this slice, and when the next begins.
  int bulk_left_ = 0;
  Time bulk_renewed_at_;
};

}  // namespace statecraft
