#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "server/saves/save_record.h"
#include "server/saves/sqlite.h"

namespace statecraft {

/// The records of several games, by the folded name of each.
using GameSaves = std::map<std::string, SaveRecords>;

/// The file could be read, and holds no saved progress that can be trusted.
struct DamagedSaves : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::filesystem::path SaveFile(const std::filesystem::path& state_folder) {
  return state_folder / "saves.sqlite3";
}

/// The tables of a file of saved progress: a state folder's, or a backup. `game` is always folded.
class SaveTables {
 public:
  /// Throws, leaving the file untouched, if it is missing, is damaged, is something else, or is
  /// from a newer server.
  explicit SaveTables(const std::filesystem::path& file);

  /// Makes a file that holds `saves`, whole or not at all, unless there is one.
  static void Create(const std::filesystem::path& file, const GameSaves& saves = {});

  /// Readies it for a server: adds the tables that release 0.1.0 lacked, and a write-ahead log.
  void Upgrade();
  SaveRecord Read(const std::string& game, const std::string& player_id);
  void Write(const std::string& game, const std::string& player_id, const SaveRecord& record);
  /// Those with any saves, here or with a fleet.
  std::vector<std::string> Games();
  /// As of one moment. An empty `game` is every game.
  GameSaves ReadAll(const std::string& game = "");

  Sqlite& database() { return database_; }

 private:
  SaveTables() : database_(":memory:") {}

  Sqlite database_;
};

}  // namespace statecraft
