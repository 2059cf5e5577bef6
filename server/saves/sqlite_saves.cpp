#include "server/saves/sqlite_saves.h"

#include <sys/stat.h>

#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/transport/keys.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

SaveTables OpenTables(const fs::path& file) {
  try {
    SaveTables::Create(file);
    SaveTables tables(file);
    tables.Upgrade();
    return tables;
  } catch (const DamagedSaves& error) {
    throw DamagedSaves(
        Format("cannot open the saved progress, which is left as it is: {}; "
               "'statecraft-server saves restore' puts a backup in its place",
               error.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        Format("cannot open the saved progress, which is left as it is: {}", error.what()));
  }
}

// Of the file and its log, each 0 if it has gone. So is the file's if it has been emptied.
std::array<uint64_t, 2> InodesOf(const fs::path& file) {
  struct stat main{};
  struct stat log{};
  return {stat(file.c_str(), &main) == 0 && main.st_size > 0 ? main.st_ino : 0,
          stat((file.string() + "-wal").c_str(), &log) == 0 ? log.st_ino : 0};
}

std::string WriterPrefix(const std::string& game) {
  return ToHex(HashOf(game)).substr(0, 12) + "-";
}

// Clears up after one that has crashed.
bool IsAlive(const fs::path& lock) {
  if (!exists(lock)) return false;
  const FileLock trial(lock, false);
  if (trial.held()) fs::remove(lock);
  return !trial.held();
}

bool AnyAlive(const fs::path& state_folder, const std::string& prefix, const std::string& but) {
  std::error_code none_yet;
  bool any = false;
  for (const fs::directory_entry& lock :
       fs::directory_iterator(state_folder / "writers", none_yet)) {
    const std::string name = lock.path().filename();
    if (name.starts_with(prefix) && name != but && IsAlive(lock)) any = true;
  }
  return any;
}

}  // namespace

SqliteSaves::SqliteSaves(const fs::path& state_folder, const std::string& game)
    : folder_(state_folder),
      game_(Fold(game)),
      tables_(OpenTables(SaveFile(state_folder))),
      writer_(Format("{}{:016x}", WriterPrefix(game_), RandomLong())),
      inodes_(InodesOf(database_.file())) {
  database_.Checkpoint();
}

SqliteSaves::~SqliteSaves() {
  std::error_code gone;
  fs::remove(folder_ / "writers" / writer_, gone);
}

SaveBackend::Condition SqliteSaves::Check() {
  RequireInPlace();
  if (const fs::path lock = folder_ / "writers" / writer_; !alive_ || !exists(lock)) {
    AnyAlive(folder_, "", writer_);
    alive_.reset();
    alive_.emplace(lock, true);
  }
  // So that the file alone has everything, but for the last moments before a crash.
  const Time now = Clock::now();
  const bool due = first_change_ && (now >= last_change_ + std::chrono::milliseconds(200) ||
                                     now >= *first_change_ + std::chrono::seconds(1));
  if (due && database_.Checkpoint()) first_change_.reset();
  return {};
}

void SqliteSaves::RequireInPlace() {
  if (InodesOf(database_.file()) != inodes_)
    database_.Fail("it has been removed, emptied or replaced while the server runs");
}

void SqliteSaves::Change(const std::function<void()>& work) {
  RequireInPlace();
  database_.Transact("BEGIN IMMEDIATE", [&] {
    if (requires_here_) RequireHere();
    work();
  });
  RequireInPlace();
  last_change_ = Clock::now();
  first_change_ = first_change_.value_or(last_change_);
}

std::string SqliteSaves::WriterOf(const std::string& player_id) {
  return database_.Ask("SELECT writer FROM players WHERE game = ? AND player = ?",
                       {game_, player_id});
}

SaveRecord SqliteSaves::ReadWithStandIn(const std::string& player_id) {
  return Merged(tables_.Read(game_, StandInFor(PlayerHash(player_id))),
                tables_.Read(game_, player_id));
}

SaveRecords SqliteSaves::Take(const Players& players, bool insist) {
  SaveRecords records;
  Change([&] {
    for (const std::string& id : players) {
      const std::string writer = WriterOf(id);
      if (!insist && !writer.empty() && writer != writer_ &&
          IsAlive(folder_ / "writers" / fs::path(writer).filename()))
        continue;
      tables_.Write(game_, id, records[id] = ReadWithStandIn(id));
      database_.Run("UPDATE players SET writer = ? WHERE game = ? AND player = ?",
                    {writer_, game_, id});
      if (IsStandIn(id)) continue;
      const std::string stand_in = StandInFor(PlayerHash(id));
      database_.Run("DELETE FROM saved WHERE game = ? AND player = ?", {game_, stand_in});
      database_.Run("DELETE FROM players WHERE game = ? AND player = ?", {game_, stand_in});
    }
  });
  return records;
}

SaveBackend::Players SqliteSaves::Write(const SaveRecords& records) {
  Players taken;
  Change([&] {
    for (const auto& [id, record] : records) {
      if (WriterOf(id) == writer_) {
        tables_.Write(game_, id, record);
      } else {
        taken.push_back(id);
      }
    }
  });
  return taken;
}

void SqliteSaves::Release(const Players& players) {
  Change([&] {
    for (const std::string& id : players) {
      database_.Run(
          "DELETE FROM players WHERE game = ? AND player = ? AND writer = ? AND changed = 0",
          {game_, id, writer_});
      database_.Run("UPDATE players SET writer = NULL WHERE game = ? AND player = ? AND writer = ?",
                    {game_, id, writer_});
    }
  });
}

SaveRecords SqliteSaves::Read(const Players& players) {
  SaveRecords records;
  database_.Transact("BEGIN", [&] {
    for (const std::string& id : players) records[id] = ReadWithStandIn(id);
  });
  return records;
}

SaveRecords SqliteSaves::ReadAll() { return std::move(tables_.ReadAll(game_)[game_]); }

bool SqliteSaves::HasOtherWriters() { return AnyAlive(folder_, WriterPrefix(game_), writer_); }

bool SqliteSaves::InUse(const fs::path& state_folder) { return AnyAlive(state_folder, "", ""); }

std::string SqliteSaves::fleet() {
  return database_.Ask("SELECT redis FROM fleets WHERE game = ?", {game_});
}

void SqliteSaves::set_fleet(const std::string& redis) {
  Change([&] {
    database_.Run("DELETE FROM fleets WHERE game = ?", {game_});
    if (!redis.empty()) database_.Run("INSERT INTO fleets VALUES (?, ?)", {game_, redis});
  });
  database_.Checkpoint();
}

void SqliteSaves::RequireHere() {
  requires_here_ = true;
  const std::string redis = fleet();
  if (redis.empty()) return;
  throw std::runtime_error(
      Format("the saved progress of '{}' is with its fleet, in the Redis at {}; give --redis, or "
             "bring it back "
             "with: statecraft-server saves leave-fleet --game GAME --redis URL",
             game_, redis));
}

}  // namespace statecraft
