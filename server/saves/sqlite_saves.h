#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>

#include "server/saves/save_backend.h"
#include "server/saves/save_file.h"
#include "shared/base/clock.h"
#include "shared/platform/files.h"

namespace statecraft {

/// One game's saved progress in a state folder, which any number of servers can share. A writer
/// shows that it is alive by holding a lock in the folder `writers`.
class SqliteSaves final : public SaveBackend {
 public:
  /// Makes the file if there is none. Throws std::runtime_error, leaving it untouched, if it cannot
  /// be used.
  SqliteSaves(const std::filesystem::path& state_folder, const std::string& game);
  ~SqliteSaves() override;
  SqliteSaves(const SqliteSaves&) = delete;
  SqliteSaves& operator=(const SqliteSaves&) = delete;

  Condition Check() override;
  SaveRecords Take(const Players& players, bool insist) override;
  Players Write(const SaveRecords& records) override;
  void Release(const Players& players) override;
  SaveRecords Read(const Players& players) override;
  SaveRecords ReadAll() override;
  bool HasOtherWriters() override;

  /// The address of the Redis that the game's saves have moved to; empty if they are here.
  std::string fleet();
  void set_fleet(const std::string& redis);
  /// Throws, naming the command that brings them back, if they have moved. From then on, so does
  /// every Take and Write.
  void RequireHere();

  /// Whether a server of any game is writing to the folder's file.
  static bool InUse(const std::filesystem::path& state_folder);

 private:
  /// Runs `work` in a transaction, and throws unless that is then safely in the folder.
  void Change(const std::function<void()>& work);
  void RequireInPlace();
  std::string WriterOf(const std::string& player_id);
  SaveRecord ReadWithStandIn(const std::string& player_id);

  const std::filesystem::path folder_;
  const std::string game_;
  SaveTables tables_;
  Sqlite& database_ = tables_.database();
  /// The name of its lock, which it holds once it is a writer.
  const std::string writer_;
  std::optional<FileLock> alive_;
  /// The inodes of the file and its log.
  std::array<uint64_t, 2> inodes_{};
  bool requires_here_ = false;
  /// Of what is in the log and not yet in the file.
  std::optional<Time> first_change_;
  Time last_change_;
};

}  // namespace statecraft
