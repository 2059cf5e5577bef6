#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "server/log/log.h"
#include "server/saves/save_backend.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// Loads and writes players' progress on a thread of its own, many players to a transaction. What
/// fails to be written is tried again, and what the backend loses is written anew. Safe from any
/// thread, and no call waits for the backend.
class SaveStore {
 public:
  /// The right to one player's progress. A second for the same player waits until the first has
  /// gone.
  class Lease {
   public:
    enum class State : uint8_t {
      kOpening,
      kOpen,
      /// The backend could not be read, so nothing will be written either.
      kUnavailable,
      /// Another server has the player now.
      kTaken,
    };
    struct News {
      State state = State::kOpening;
      /// What has become sure to survive a crash, since the last call.
      NamedValues confirmed;
      /// values() now has what another server has saved.
      bool replaced = false;
    };

    /// The store must outlive it.
    Lease(SaveStore& store, std::string player_id);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    News Poll();
    /// Once Poll has said that it is open: all the player's values, with those still to be written.
    const NamedValues& values() const { return values_; }
    void Write(const NamedValues& changes);
    /// Reads again, for a player who may have been at another server. Returns whether it stays
    /// open meanwhile; if not, it is opening anew.
    bool Refresh();

   private:
    SaveStore& store_;
    std::string player_id_;
    bool open_ = false;
    NamedValues values_;
  };

  /// For another server to write a player's last changes and let go.
  static constexpr std::chrono::seconds kUsualPatience{2};

  explicit SaveStore(std::unique_ptr<SaveBackend> backend, Duration patience = kUsualPatience);
  ~SaveStore() { Finish(); }
  SaveStore(const SaveStore&) = delete;
  SaveStore& operator=(const SaveStore&) = delete;

  /// Writes what is left, trying for a few seconds, and stops. Returns how many players' changes
  /// are lost.
  size_t Finish();
  /// Waits until there is nothing to do but to try something again.
  void Settle();
  /// Players' changes that have been written, and transactions and loads that have failed.
  uint64_t writes() const { return writes_; }
  uint64_t failures() const { return failures_; }
  /// Whether the backend puts what it is given on disk. If not, nothing is confirmed.
  bool durable() const { return durable_; }

 private:
  struct Entry {
    Lease::State state = Lease::State::kOpening;
    Time asked_at = Clock::now();
    /// Whether to take the player from another server in the end, or to give up.
    bool insists = false;
    /// What the backend has, or should have; and what a write that failed may have left there.
    SaveRecord stored;
    SaveRecord attempted;
    NamedValues unwritten;
    NamedValues confirmed;
    bool replaced = false;
    /// The first has the right.
    std::vector<const Lease*> leases;
  };
  using Lock = std::unique_lock<std::mutex>;

  void AskToLoad(const std::string& id, Entry& entry, bool insists = true);
  void Run(const std::stop_token& stop);
  /// Each lets go of the lock while the backend works, and throws if that fails.
  void CheckBackend(Lock& lock);
  void LoadWaiting(Lock& lock, bool insist);
  void WriteChanges(Lock& lock);
  void ReleaseLeft(Lock& lock);
  void OnLoaded(const std::string& id, const SaveRecord& record);
  void OnTaken(const std::string& id);
  void OnFailure(const std::exception& error);
  void Wake();

  std::unique_ptr<SaveBackend> backend_;
  const Duration patience_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// By player id. Only the store's thread removes any.
  std::map<std::string, Entry> entries_;
  std::set<std::string> to_load_;
  std::set<std::string> to_write_;
  std::set<std::string> to_release_;
  bool woken_ = true;
  bool busy_ = false;
  Time retry_at_;
  /// After the backend has lost writes, other servers have until then to put theirs back.
  Time settled_at_;
  FaultLog faults_;
  std::atomic<bool> durable_ = true;
  std::atomic<uint64_t> writes_ = 0;
  std::atomic<uint64_t> failures_ = 0;
  std::jthread thread_;
};

}  // namespace statecraft
