#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "server/host/fleet.h"
#include "server/host/server_state.h"
#include "server/log/log.h"
#include "server/redis/redis.h"

namespace statecraft {

/// A fleet that meets in Redis. Only its own thread talks to Redis, and it goes on trying for as
/// long as that is down.
class RedisFleet final : public Fleet {
 public:
  /// `id` is in hex, and is this run's alone. Throws RedisRefusal.
  RedisFleet(const RedisUrl& url, ServerState& server, std::string id);
  /// Leaves, if it has not.
  ~RedisFleet() override;
  RedisFleet(const RedisFleet&) = delete;
  RedisFleet& operator=(const RedisFleet&) = delete;

  /// Nobody is sent here until it has an address. An empty host is the one that it reaches Redis
  /// from.
  void SetAddress(const HostPort& address);
  /// Gives the link for browsers, from the address. Call before SetAddress.
  void SetWebUrl(std::function<std::string(const HostPort&)> link) { link_ = std::move(link); }
  /// Has new rooms go to the fullest server that does the same, so that the others can be shut
  /// down.
  void Pack() { packs_ = true; }
  /// It gets no more players.
  void Drain();
  /// Gives up its rooms' names, and ends the thread.
  void Leave();

  void Place(const JoinRequest& request, std::function<void(Placement)> answer) override;
  void List(std::function<void(std::optional<std::vector<RoomListing>>)> answer) override;
  void OnRoomOpened(uint64_t room) override;
  std::vector<ServerContact> Others() override;

  bool up() const { return up_; }
  std::vector<FleetMember> Members() const;

 private:
  struct Request {
    /// As the script takes it.
    std::string wanted;
    std::string room;
    std::function<void(Placement)> answer;
  };
  /// What other threads have asked for.
  struct Work {
    std::vector<Request> placements;
    std::vector<std::function<void(std::optional<std::vector<RoomListing>>)>> lists;
    std::vector<uint64_t> opened;
    bool beat = false;
  };

  void Run(const std::stop_token& stop);
  /// Takes what it answers out of the work.
  void Do(Work& work);
  /// What to answer with no directory.
  static Placement Unaided(const std::string& wanted);
  void NoteOutage(const std::exception& error);
  void Beat();
  void Publish(const std::vector<RoomListing>& rooms, const std::set<std::string>& gone);
  void PlaceAll(std::vector<Request>& requests);
  std::vector<RoomListing> ReadList();

  ServerState& server_;
  const std::string id_;
  const std::string prefix_;
  std::atomic<bool> up_ = false;
  std::atomic<bool> draining_ = false;
  std::atomic<bool> packs_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Work work_;
  std::optional<HostPort> address_;
  std::function<std::string(const HostPort&)> link_;
  std::vector<FleetMember> members_;

  /// The rest are the thread's.
  Redis redis_;
  FaultLog faults_;
  std::optional<Route> route_;
  std::string web_url_;
  Time next_beat_;
  /// After an outage, no name is given out until every server has had time to say which it has.
  Time settled_at_;
  std::set<std::string> published_;
  std::jthread thread_;
};

}  // namespace statecraft
