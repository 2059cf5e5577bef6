#include "server/saves/sqlite_saves.h"

#include <sqlite3.h>

#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

// "Stcr".
constexpr int kApplicationId = 0x53746372;
constexpr int kSchemaVersion = 1;
constexpr int kBusyMs = 2000;

class SqliteSaves final : public SaveBackend {
 public:
  SqliteSaves(std::filesystem::path file, const std::string& game)
      : file_(std::move(file)), game_(Fold(game)) {
    if (!exists(file_)) CreatePrivateFile(file_, "");
    const int status =
        sqlite3_open_v2(file_.c_str(), std::out_ptr(database_), SQLITE_OPEN_READWRITE, nullptr);
    Require(status);
    sqlite3* opened = database_.get();
    sqlite3_busy_timeout(opened, kBusyMs);
    // Closing would otherwise write to a file that is about to be refused.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    const bool is_new = Validate();
    sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    Run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    if (is_new) {
      Run(Format(R"(BEGIN IMMEDIATE;
          CREATE TABLE IF NOT EXISTS saved (game TEXT, player TEXT, name TEXT, value REAL NOT NULL,
                                            PRIMARY KEY (game, player, name)) WITHOUT ROWID;
          PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT)",
                 kApplicationId, kSchemaVersion));
    }
    select_ = Prepare("SELECT name, value FROM saved WHERE game = ? AND player = ?");
    replace_ = Prepare("REPLACE INTO saved VALUES (?, ?, ?, ?)");
  }

  std::optional<NamedValues> Take(const std::string& player_id, bool /*insist*/) override {
    NamedValues values;
    Bind(select_, {game_, player_id});
    while (Next(select_)) values[Text(select_)] = sqlite3_column_double(select_.get(), 1);
    return values;
  }

  std::vector<std::string> Write(const std::map<std::string, NamedValues>& changes) override {
    try {
      Run("BEGIN IMMEDIATE");
      for (const auto& [player_id, values] : changes) {
        for (const auto& [name, value] : values) {
          Bind(replace_, {game_, player_id, name});
          sqlite3_bind_double(replace_.get(), 4, value);
          Next(replace_);
        }
      }
      Run("COMMIT");
    } catch (const std::runtime_error&) {
      sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
    return {};
  }

  void Release(const std::string& /*player_id*/) override {}

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  [[noreturn]] void Fail(std::string_view why) const {
    throw std::runtime_error(Format("{}: {}", file_.string(), Printable(why)));
  }
  void Require(int status) const {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
      Fail(sqlite3_errmsg(database_.get()));
  }
  void Run(const std::string& sql) const {
    Require(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }
  Statement Prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    Require(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
  }
  // The texts must last until its last row.
  static void Bind(const Statement& statement, std::initializer_list<std::string_view> texts) {
    sqlite3_reset(statement.get());
    int index = 0;
    for (const std::string_view text : texts)
      sqlite3_bind_text(statement.get(), ++index, text.data(), static_cast<int>(text.size()),
                        nullptr);
  }
  bool Next(const Statement& statement) const {
    const int status = sqlite3_step(statement.get());
    Require(status);
    return status == SQLITE_ROW;
  }
  static std::string Text(const Statement& statement) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement.get(), 0));
    return text != nullptr ? text : "";
  }
  std::string Ask(const char* sql) const {
    const Statement statement = Prepare(sql);
    return Next(statement) ? Text(statement) : "";
  }

  // True if it holds nothing yet.
  bool Validate() const {
    if (const std::string verdict = Ask("PRAGMA quick_check(1)"); verdict != "ok")
      Fail("it is damaged: " + verdict);
    if (Ask("SELECT count(*) FROM sqlite_schema") == "0") return true;
    if (Ask("PRAGMA application_id") != std::to_string(kApplicationId))
      Fail("it is not a file of saved progress");
    if (Ask("PRAGMA user_version") != std::to_string(kSchemaVersion))
      Fail("it is from a newer server");
    return false;
  }

  std::filesystem::path file_;
  std::string game_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  Statement select_{nullptr, sqlite3_finalize};
  Statement replace_{nullptr, sqlite3_finalize};
};

}  // namespace

std::unique_ptr<SaveBackend> OpenSqliteSaves(const std::filesystem::path& file,
                                             const std::string& game) {
  try {
    return std::make_unique<SqliteSaves>(file, game);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        Format("cannot open the saved progress, which is left as it is: {}", error.what()));
  }
}

}  // namespace statecraft
