#include "server/saves/save_store.h"

#include <cassert>
#include <optional>
#include <stdexcept>
#include <utility>

namespace statecraft {
namespace {

using Access = SaveStore::Lease::State;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kRetryPeriod{100};
constexpr milliseconds kCheckPeriod{250};
constexpr milliseconds kSettling{1500};
constexpr seconds kLastTries{3};

void Overlay(NamedValues& values, const NamedValues& changes) {
  for (const auto& [name, value] : changes) values[name] = value;
}

// Calls the backend without the lock.
auto Unlocked(std::unique_lock<std::mutex>& lock, const auto& call) {
  lock.unlock();
  try {
    auto answer = call();
    lock.lock();
    return answer;
  } catch (...) {
    lock.lock();
    throw;
  }
}

}  // namespace

SaveStore::Lease::Lease(SaveStore& store, std::string player_id)
    : store_(store), player_id_(std::move(player_id)) {
  const std::scoped_lock lock(store_.mutex_);
  Entry& entry = store_.entries_[player_id_];
  entry.leases.push_back(this);
  store_.to_release_.erase(player_id_);
  if (entry.leases.size() == 1) store_.AskToLoad(player_id_, entry);
}

SaveStore::Lease::~Lease() {
  const std::scoped_lock lock(store_.mutex_);
  Entry& entry = store_.entries_.at(player_id_);
  std::erase(entry.leases, this);
  if (entry.leases.empty()) {
    store_.to_release_.insert(player_id_);
    store_.Wake();
  } else {
    store_.AskToLoad(player_id_, entry);
  }
}

SaveStore::Lease::News SaveStore::Lease::Poll() {
  const std::scoped_lock lock(store_.mutex_);
  Entry& entry = store_.entries_.at(player_id_);
  if (entry.leases.front() != this) return {};
  const bool replaced = std::exchange(entry.replaced, false);
  if (entry.state == Access::kOpen && (!std::exchange(open_, true) || replaced)) {
    values_ = entry.stored.values;
    Overlay(values_, entry.unwritten);
  }
  return {entry.state, store_.durable_ ? std::exchange(entry.confirmed, {}) : NamedValues(),
          replaced};
}

bool SaveStore::Lease::Refresh() {
  const std::scoped_lock lock(store_.mutex_);
  Entry& entry = store_.entries_.at(player_id_);
  store_.AskToLoad(player_id_, entry);
  open_ = open_ && entry.state == Access::kOpen;
  return open_;
}

void SaveStore::Lease::Write(const NamedValues& changes) {
  if (!open_ || changes.empty()) return;
  Overlay(values_, changes);
  const std::scoped_lock lock(store_.mutex_);
  Entry& entry = store_.entries_.at(player_id_);
  assert(entry.leases.front() == this);
  // Changes to values that another server has since replaced would undo its work.
  if (entry.state != Access::kOpen || entry.replaced) return;
  Overlay(entry.unwritten, changes);
  store_.to_write_.insert(player_id_);
  store_.Wake();
}

SaveStore::SaveStore(std::unique_ptr<SaveBackend> backend, Duration patience)
    : backend_(std::move(backend)),
      patience_(patience),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void SaveStore::Wake() {
  if (!std::exchange(woken_, true)) changed_.notify_all();
}

void SaveStore::AskToLoad(const std::string& id, Entry& entry, bool insists) {
  if (entry.state != Access::kOpen) entry.state = Access::kOpening;
  const bool is_new = to_load_.insert(id).second;
  if (is_new) entry.asked_at = Clock::now();
  entry.insists = insists || (entry.insists && !is_new);
  Wake();
}

size_t SaveStore::Finish() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
  const std::scoped_lock lock(mutex_);
  return to_write_.size();
}

void SaveStore::Settle() {
  Lock lock(mutex_);
  changed_.wait(lock, [this] { return !woken_ && !busy_; });
}

void SaveStore::Run(const std::stop_token& stop) {
  Lock lock(mutex_);
  std::optional<Time> give_up_at;
  while (true) {
    // Read first, so that the round after it has all that was asked for.
    const bool stopping = stop.stop_requested();
    woken_ = false;
    busy_ = true;
    try {
      if (Clock::now() >= retry_at_ || !to_load_.empty()) {
        CheckBackend(lock);
        LoadWaiting(lock, false);
        LoadWaiting(lock, true);
        WriteChanges(lock);
        ReleaseLeft(lock);
        faults_.Clear();
        retry_at_ = {};
      }
    } catch (const std::runtime_error& error) {
      OnFailure(error);
    }
    busy_ = false;
    changed_.notify_all();
    if (stopping && !give_up_at) give_up_at = Clock::now() + kLastTries;
    if (stopping && ((!woken_ && to_write_.empty()) || Clock::now() >= *give_up_at)) break;
    if (to_write_.empty() && to_load_.empty()) {
      changed_.wait_for(lock, stop, kCheckPeriod, [this] { return woken_; });
    } else {
      changed_.wait_for(lock, kRetryPeriod, [this] { return woken_; });
    }
  }
  if (!to_write_.empty())
    Log(LogLevel::kError, "the last progress of {players} players could not be saved",
        {{"players", to_write_.size()}});
}

void SaveStore::CheckBackend(Lock& lock) {
  const SaveBackend::Condition condition = Unlocked(lock, [this] { return backend_->Check(); });
  if (durable_.exchange(condition.not_durable.empty()) && !durable_)
    Log(LogLevel::kWarning, "saves are written but not confirmed to players: {reason}",
        {{"reason", condition.not_durable}});
  if (!condition.lost_writes) return;
  Log(LogLevel::kWarning,
      "the store of saved progress has lost data; writing back all that is held here");
  settled_at_ = Clock::now() + kSettling;
  for (auto& [id, entry] : entries_) {
    if (entry.state != Access::kOpen) continue;
    AskToLoad(id, entry, false);
    // What the player has not been told yet must wait until it has been written again.
    entry.unwritten.merge(std::exchange(entry.confirmed, {}));
    if (!entry.unwritten.empty()) to_write_.insert(id);
  }
}

void SaveStore::LoadWaiting(Lock& lock, bool insist) {
  const Time now = Clock::now();
  SaveBackend::Players players;
  for (const std::string& id : to_load_) {
    const Entry& entry = entries_.at(id);
    const bool due = !insist || now >= entry.asked_at + patience_;
    if (due && (entry.state == Access::kOpen || now >= settled_at_)) players.push_back(id);
  }
  if (insist) {
    std::erase_if(players, [&](const std::string& id) {
      const bool gives_up = !entries_.at(id).insists || entries_.at(id).leases.empty();
      if (gives_up) {
        to_load_.erase(id);
        OnTaken(id);
      }
      return gives_up;
    });
  }
  if (players.empty()) return;
  for (const auto& [id, record] : Unlocked(lock, [&] { return backend_->Take(players, insist); })) {
    to_load_.erase(id);
    OnLoaded(id, record);
  }
}

void SaveStore::OnLoaded(const std::string& id, const SaveRecord& record) {
  Entry& entry = entries_.at(id);
  const bool was_open = std::exchange(entry.state, Access::kOpen) == Access::kOpen;
  if (record == entry.stored) return;
  if (record.changed < entry.stored.changed || record == SaveRecord()) {
    // The backend has lost what it was given.
    entry.stored = Merged(entry.stored, record);
    to_write_.insert(id);
  } else if (record == entry.attempted) {
    entry.stored = record;
  } else {
    entry.stored = record;
    entry.unwritten.clear();
    entry.confirmed.clear();
    entry.replaced = was_open;
    to_write_.erase(id);
  }
}

void SaveStore::OnTaken(const std::string& id) {
  Entry& entry = entries_.at(id);
  entry.state = Access::kTaken;
  entry.unwritten.clear();
  to_write_.erase(id);
}

void SaveStore::WriteChanges(Lock& lock) {
  SaveRecords batch;
  std::map<std::string, NamedValues> changes;
  for (const std::string& id : to_write_) {
    if (to_load_.contains(id)) continue;
    Entry& entry = entries_.at(id);
    batch[id] = entry.attempted = entry.stored.With(changes[id] = entry.unwritten);
  }
  if (batch.empty()) return;
  for (const std::string& id : Unlocked(lock, [&] { return backend_->Write(batch); })) {
    batch.erase(id);
    // One that is being read again is about to be this server's once more.
    if (!to_load_.contains(id)) OnTaken(id);
  }
  for (auto& [id, record] : batch) {
    Entry& entry = entries_.at(id);
    Overlay(entry.confirmed, changes.at(id));
    // What has come meanwhile is newer, and stays.
    std::erase_if(entry.unwritten, [&](const auto& change) {
      const auto written = record.values.find(change.first);
      return written != record.values.end() && written->second == change.second;
    });
    if (entry.unwritten.empty()) to_write_.erase(id);
    entry.stored = std::move(record);
  }
  writes_ += batch.size();
}

void SaveStore::ReleaseLeft(Lock& lock) {
  SaveBackend::Players held;
  std::erase_if(to_release_, [&](const std::string& id) {
    if (to_write_.contains(id) || to_load_.contains(id)) return false;
    if (entries_.extract(id).mapped().state == Access::kOpen) held.push_back(id);
    return true;
  });
  if (held.empty()) return;
  Unlocked(lock, [&] {
    backend_->Release(held);
    return true;
  });
}

void SaveStore::OnFailure(const std::exception& error) {
  retry_at_ = Clock::now() + kRetryPeriod;
  if (!to_load_.empty() || !to_write_.empty()) ++failures_;
  faults_.Write(Clock::now(), LogLevel::kError,
                "progress could not be saved or loaded, and will be tried again: {error}",
                error.what());
  std::erase_if(to_load_, [&](const std::string& id) {
    Entry& entry = entries_.at(id);
    if (entry.state != Access::kOpen) entry.state = Access::kUnavailable;
    return entry.state == Access::kUnavailable;
  });
  // Those that are open stay, in case the backend comes back without them.
  std::erase_if(to_release_, [&](const std::string& id) {
    return entries_.at(id).state != Access::kOpen && entries_.erase(id) > 0;
  });
}

}  // namespace statecraft
