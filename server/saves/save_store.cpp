#include "server/saves/save_store.h"

#include <cassert>
#include <stdexcept>
#include <utility>

#include "server/log/log.h"

namespace statecraft {
namespace {

using Access = SaveStore::Lease::State;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kRetryPeriod{100};
// For another server to write a player's last changes and let go.
constexpr seconds kPatience{2};
constexpr seconds kLastTries{3};

void Overlay(NamedValues& values, const NamedValues& changes) {
  for (const auto& [name, value] : changes) values[name] = value;
}

}  // namespace

SaveStore::Lease::Lease(SaveStore& store, std::string player_id)
    : store_(store), player_id_(std::move(player_id)) {
  const std::scoped_lock lock(store_.mutex_);
  const auto [entry, is_new] = store_.entries_.try_emplace(player_id_);
  entry->second.leases.push_back(this);
  store_.to_release_.erase(player_id_);
  if (is_new || (entry->second.state != Access::kOpen && entry->second.leases.size() == 1))
    store_.AskToLoad(player_id_, entry->second);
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
  if (entry.state == Access::kOpen && (!std::exchange(open_, true) || replaced))
    values_ = entry.values;
  return {entry.state, std::exchange(entry.confirmed, {}), replaced};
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
  if (entry.state != Access::kOpen) return;
  Overlay(entry.values, changes);
  Overlay(store_.to_write_[player_id_], changes);
  store_.Wake();
}

SaveStore::SaveStore(std::unique_ptr<SaveBackend> backend)
    : backend_(std::move(backend)), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void SaveStore::Wake() {
  if (!std::exchange(woken_, true)) changed_.notify_all();
}

void SaveStore::AskToLoad(const std::string& id, Entry& entry) {
  if (entry.state != Access::kOpen) entry.state = Access::kOpening;
  if (to_load_.insert(id).second) entry.asked_at = Clock::now();
  Wake();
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
    WriteChanges(lock);
    ReleaseLeft(lock);
    LoadWaiting(lock);
    busy_ = false;
    changed_.notify_all();
    if (stopping && !give_up_at) give_up_at = Clock::now() + kLastTries;
    if (stopping && !woken_ && (to_write_.empty() || Clock::now() >= *give_up_at)) break;
    if (to_write_.empty() && to_load_.empty()) {
      changed_.wait(lock, stop, [this] { return woken_; });
    } else {
      changed_.wait_for(lock, kRetryPeriod, [this] { return woken_; });
    }
  }
  if (!to_write_.empty())
    Log(LogLevel::kError, "the last progress of {players} players could not be saved",
        {{"players", to_write_.size()}});
}

void SaveStore::LoadWaiting(Lock& lock) {
  // After one failure the rest would only wait for theirs in turn.
  bool failed = false;
  for (const std::string& id : std::exchange(to_load_, {})) {
    if (!entries_.contains(id)) continue;
    const bool insist = Clock::now() >= entries_.at(id).asked_at + kPatience;
    std::optional<NamedValues> values;
    lock.unlock();
    try {
      if (!failed) values = backend_->Take(id, insist);
    } catch (const std::runtime_error& error) {
      NoteFailure("loaded", error);
      failed = true;
    }
    lock.lock();
    // Only this thread removes entries.
    Entry& entry = entries_.at(id);
    if (!values && !failed) {
      to_load_.insert(id);
      continue;
    }
    to_load_.erase(id);
    if (values) {
      if (to_write_.contains(id)) Overlay(*values, to_write_.at(id));
      entry.replaced = entry.replaced || (entry.state == Access::kOpen && *values != entry.values);
      entry.state = Access::kOpen;
      entry.values = std::move(*values);
    } else if (entry.state != Access::kOpen) {
      entry.state = Access::kUnavailable;
    }
  }
}

void SaveStore::WriteChanges(Lock& lock) {
  if (to_write_.empty() || Clock::now() < write_after_) return;
  std::map<std::string, NamedValues> batch = std::exchange(to_write_, {});
  std::optional<std::vector<std::string>> taken;
  lock.unlock();
  try {
    taken = backend_->Write(batch);
  } catch (const std::runtime_error& error) {
    NoteFailure("saved, and will be tried again", error);
  }
  lock.lock();
  if (!taken) {
    write_after_ = Clock::now() + kRetryPeriod;
    // What has come meanwhile is newer, and stays.
    for (auto& [id, changes] : batch) to_write_[id].merge(changes);
    return;
  }
  for (const std::string& id : *taken) {
    // One that is being read again is about to be this server's once more.
    if (!to_load_.contains(id)) entries_.at(id).state = Access::kTaken;
    batch.erase(id);
    to_write_.erase(id);
  }
  for (const auto& [id, changes] : batch) Overlay(entries_.at(id).confirmed, changes);
  writes_ += batch.size();
}

void SaveStore::ReleaseLeft(Lock& lock) {
  std::vector<std::string> held;
  std::erase_if(to_release_, [&](const std::string& id) {
    if (to_write_.contains(id)) return false;
    if (entries_.extract(id).mapped().state == Access::kOpen) held.push_back(id);
    return true;
  });
  lock.unlock();
  try {
    for (const std::string& id : held) backend_->Release(id);
  } catch (const std::runtime_error& error) {
    NoteFailure("handed back", error);
  }
  lock.lock();
}

void SaveStore::NoteFailure(std::string_view what, const std::exception& error) {
  ++failures_;
  if (Clock::now() < log_after_) return;
  log_after_ = Clock::now() + seconds(5);
  Log(LogLevel::kError, "progress could not be {what}: {error}",
      {{"what", what}, {"error", error.what()}});
}

}  // namespace statecraft
