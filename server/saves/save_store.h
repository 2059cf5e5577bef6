#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "server/saves/save_backend.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// Loads and writes players' progress on a thread of its own, many players to a transaction. What
/// fails to be written is tried again. Safe from any thread, and no call waits for the backend.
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
      /// What has reached the backend since the last call.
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

  explicit SaveStore(std::unique_ptr<SaveBackend> backend);
  /// Writes what is left, trying for a few seconds.
  ~SaveStore() = default;
  SaveStore(const SaveStore&) = delete;
  SaveStore& operator=(const SaveStore&) = delete;

  /// Waits until there is nothing to do but to try something again.
  void Settle();
  /// Players' changes that have been written, and transactions and loads that have failed.
  uint64_t writes() const { return writes_; }
  uint64_t failures() const { return failures_; }

 private:
  struct Entry {
    Lease::State state = Lease::State::kOpening;
    Time asked_at = Clock::now();
    NamedValues values;
    NamedValues confirmed;
    bool replaced = false;
    /// The first has the right.
    std::vector<const Lease*> leases;
  };
  using Lock = std::unique_lock<std::mutex>;

  void AskToLoad(const std::string& id, Entry& entry);
  void Run(const std::stop_token& stop);
  /// Each lets go of the lock while the backend works.
  void LoadWaiting(Lock& lock);
  void WriteChanges(Lock& lock);
  void ReleaseLeft(Lock& lock);
  void NoteFailure(std::string_view what, const std::exception& error);
  void Wake();

  std::unique_ptr<SaveBackend> backend_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// By player id.
  std::map<std::string, Entry> entries_;
  std::set<std::string> to_load_;
  std::map<std::string, NamedValues> to_write_;
  std::set<std::string> to_release_;
  bool woken_ = false;
  bool busy_ = false;
  Time write_after_;
  Time log_after_;
  std::atomic<uint64_t> writes_ = 0;
  std::atomic<uint64_t> failures_ = 0;
  std::jthread thread_;
};

}  // namespace statecraft
