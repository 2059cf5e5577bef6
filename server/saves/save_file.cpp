#include "server/saves/save_file.h"

#include "server/saves/save_backend.h"
#include "server/saves/stored_values.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

namespace fs = std::filesystem;

// "Stcr".
constexpr int kApplicationId = 0x53746372;
// Tables may be added within a version, as a server ignores those that it does not know.
// A file stays at the first version until it holds text or a table, which that one would read as 0.
constexpr int kNumbersVersion = 1;
constexpr int kContentsVersion = 2;

Value ValueIn(Sqlite& database, const Sqlite::Row& row, int column) {
  if (!row.IsText(column)) return row.Number(column);
  const std::optional<Value> value = ParseStoredValue(row.Text(column));
  if (!value) database.Fail(Format("the value of '{}' is damaged", row.Text(column - 1)));
  return *value;
}

// SQLite would take a missing or empty file for a new one, and delete its log.
fs::path Existing(const fs::path& file) {
  if (!exists(file)) throw std::runtime_error(file.string() + ": there is no such file");
  if (file_size(file) == 0) throw DamagedSaves(file.string() + ": it is damaged: it is empty");
  return file;
}

// Release 0.1.0 made only `saved`.
bool HasTable(Sqlite& database, std::string_view name) {
  return !database.Ask("SELECT name FROM sqlite_schema WHERE name = ?", {name}).empty();
}

void AddTables(Sqlite& database) {
  database.Run(R"(CREATE TABLE IF NOT EXISTS saved (game TEXT, player TEXT, name TEXT,
      value REAL NOT NULL, PRIMARY KEY (game, player, name)) WITHOUT ROWID)");
  database.Run(R"(CREATE TABLE IF NOT EXISTS players (game TEXT, player TEXT,
      changed INTEGER NOT NULL DEFAULT 0, cleared INTEGER NOT NULL DEFAULT 0, writer TEXT,
      PRIMARY KEY (game, player)) WITHOUT ROWID)");
  database.Run(
      "CREATE TABLE IF NOT EXISTS fleets (game TEXT PRIMARY KEY, redis TEXT) WITHOUT ROWID");
  database.Run(Format("PRAGMA application_id = {}", kApplicationId));
  if (database.Ask("PRAGMA user_version") == "0")
    database.Run(Format("PRAGMA user_version = {}", kNumbersVersion));
}

// A record under a stand-in is from Redis, and so newer than a like one under the real id.
void JoinStandIns(SaveRecords& records) {
  if (records.empty() || !IsStandIn(records.begin()->first)) return;
  for (const std::string& id : PlayersOf(records)) {
    if (IsStandIn(id)) continue;
    if (const auto stand_in = records.extract(StandInFor(PlayerHash(id))))
      records[id] = Merged(stand_in.mapped(), records[id]);
  }
}

}  // namespace

SaveTables::SaveTables(const fs::path& file) : database_(Existing(file)) {
  if (const std::string fault = database_.FindDamage(); !fault.empty())
    throw DamagedSaves(Format("{}: it is damaged: {}", file.string(), Printable(fault)));
  if (database_.Ask("PRAGMA application_id") != std::to_string(kApplicationId))
    throw DamagedSaves(file.string() + ": it is not a file of saved progress");
  const std::string version = database_.Ask("PRAGMA user_version");
  if (version != std::to_string(kNumbersVersion) && version != std::to_string(kContentsVersion))
    database_.Fail("it is from a newer server");
  database_.Trust();
}

void SaveTables::Create(const fs::path& file, const GameSaves& saves) {
  if (exists(file)) return;
  const fs::path log = file.string() + "-wal";
  if (exists(log) && file_size(log) > 0 && !exists(file))
    throw DamagedSaves(file.string() + ": it is missing, though its -wal file is there");
  SaveTables tables;
  tables.database_.Transact("BEGIN", [&] {
    AddTables(tables.database_);
    for (const auto& [game, records] : saves) {
      for (const auto& [id, record] : records) tables.Write(game, id, record);
    }
  });
  CreatePrivateFile(file, tables.database_.Bytes());
}

void SaveTables::Upgrade() {
  database_.Run("PRAGMA journal_mode = WAL");
  database_.Run("PRAGMA synchronous = FULL");
  database_.Transact("BEGIN IMMEDIATE", [&] { AddTables(database_); });
}

SaveRecord SaveTables::Read(const std::string& game, const std::string& player_id) {
  SaveRecord record;
  database_.Run(
      "SELECT name, value FROM saved WHERE game = ? AND player = ?", {game, player_id},
      [&](const Sqlite::Row& row) { record.values[row.Text(0)] = ValueIn(database_, row, 1); });
  database_.Run("SELECT changed, cleared FROM players WHERE game = ? AND player = ?",
                {game, player_id}, [&](const Sqlite::Row& row) {
                  record.changed = row.Whole(0);
                  record.cleared = row.Whole(1);
                });
  return record;
}

void SaveTables::Write(const std::string& game, const std::string& player_id,
                       const SaveRecord& record) {
  const NamedValues before = Read(game, player_id).values;
  for (const auto& [name, value] : before) {
    if (!record.values.contains(name))
      database_.Run("DELETE FROM saved WHERE game = ? AND player = ? AND name = ?",
                    {game, player_id, name});
  }
  for (const auto& [name, value] : record.values) {
    if (const auto old = before.find(name); old != before.end() && old->second == value) continue;
    const std::string json = value.is_scalar() ? "" : ToJson(value);
    database_.Run("REPLACE INTO saved VALUES (?, ?, ?, ?)",
                  {game, player_id, name,
                   json.empty() ? Sqlite::Value(value.number()) : Sqlite::Value(json)});
    if (!json.empty() && database_.Ask("PRAGMA user_version") == std::to_string(kNumbersVersion))
      database_.Run(Format("PRAGMA user_version = {}", kContentsVersion));
  }
  database_.Run(R"(INSERT INTO players (game, player, changed, cleared) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET changed = ?3, cleared = ?4)",
                {game, player_id, record.changed, record.cleared});
}

std::vector<std::string> SaveTables::Games() {
  std::vector<std::string> games;
  database_.Run(HasTable(database_, "fleets")
                    ? "SELECT game FROM saved UNION SELECT game FROM fleets"
                    : "SELECT DISTINCT game FROM saved",
                {}, [&](const Sqlite::Row& row) { games.push_back(row.Text(0)); });
  return games;
}

GameSaves SaveTables::ReadAll(const std::string& game) {
  GameSaves saves;
  database_.Transact("BEGIN", [&] {
    database_.Run("SELECT game, player, name, value FROM saved WHERE ? IN ('', game)", {game},
                  [&](const Sqlite::Row& row) {
                    saves[row.Text(0)][row.Text(1)].values[row.Text(2)] =
                        ValueIn(database_, row, 3);
                  });
    if (!HasTable(database_, "players")) return;
    database_.Run(
        "SELECT game, player, changed, cleared FROM players WHERE changed > 0 AND ? IN ('', game)",
        {game}, [&](const Sqlite::Row& row) {
          SaveRecord& record = saves[row.Text(0)][row.Text(1)];
          record.changed = row.Whole(2);
          record.cleared = row.Whole(3);
        });
  });
  for (auto& [name, records] : saves) JoinStandIns(records);
  return saves;
}

}  // namespace statecraft
