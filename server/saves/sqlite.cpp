#include "server/saves/sqlite.h"

#include <sqlite3.h>

#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr int kBusyMs = 2000;

int Bind(sqlite3_stmt* statement, int index, const Sqlite::Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value))
    return sqlite3_bind_int64(statement, index, *whole);
  if (const auto* number = std::get_if<double>(&value))
    return sqlite3_bind_double(statement, index, *number);
  const std::string_view text = std::get<std::string_view>(value);
  return sqlite3_bind_text64(statement, index, text.data(), text.size(), nullptr, SQLITE_UTF8);
}

}  // namespace

std::string Sqlite::Row::Text(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return text != nullptr ? text : "";
}

bool Sqlite::Row::IsText(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_TEXT;
}

int64_t Sqlite::Row::Whole(int column) const { return sqlite3_column_int64(statement_, column); }

double Sqlite::Row::Number(int column) const { return sqlite3_column_double(statement_, column); }

Sqlite::Sqlite(std::filesystem::path file)
    : file_(std::move(file)), database_(nullptr, sqlite3_close) {
  const int status =
      sqlite3_open_v2(file_.c_str(), std::out_ptr(database_), SQLITE_OPEN_READWRITE, nullptr);
  Require(status);
  sqlite3_busy_timeout(database_.get(), kBusyMs);
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

std::string Sqlite::FindDamage() {
  try {
    const std::string verdict = Ask("PRAGMA quick_check(1)");
    return verdict == "ok" ? "" : verdict;
  } catch (const std::runtime_error&) {
    const int status = sqlite3_errcode(database_.get());
    if (status != SQLITE_CORRUPT && status != SQLITE_NOTADB) throw;
    return sqlite3_errstr(status);
  }
}

void Sqlite::Trust() {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

void Sqlite::Run(const std::string& sql, std::initializer_list<Value> values,
                 const std::function<void(const Row&)>& on_row) {
  Statement& compiled = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  if (!compiled) {
    const int status =
        sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, std::out_ptr(compiled), nullptr);
    Require(status);
  }
  const Statement running(compiled.get(), sqlite3_reset);
  int index = 0;
  for (const Value& value : values) Require(Bind(running.get(), ++index, value));
  int status = sqlite3_step(running.get());
  for (; status == SQLITE_ROW; status = sqlite3_step(running.get())) {
    if (on_row) on_row(Row(running.get()));
  }
  Require(status);
}

std::string Sqlite::Ask(const std::string& sql, std::initializer_list<Value> values) {
  std::string answer;
  Run(sql, values, [&](const Row& row) { answer = row.Text(0); });
  return answer;
}

void Sqlite::Transact(const char* begin, const std::function<void()>& work) {
  try {
    Run(begin);
    work();
    Run("COMMIT");
  } catch (...) {
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

bool Sqlite::Checkpoint() {
  sqlite3_busy_timeout(database_.get(), 0);
  const int status = sqlite3_wal_checkpoint_v2(database_.get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE,
                                               nullptr, nullptr);
  sqlite3_busy_timeout(database_.get(), kBusyMs);
  return status == SQLITE_OK;
}

std::string Sqlite::Bytes() {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(database_.get(), "main", &size, 0), sqlite3_free);
  if (!bytes) Fail("it could not be copied");
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<size_t>(size)};
}

void Sqlite::Fail(std::string_view why) const {
  throw std::runtime_error(Format("{}: {}", file_.string(), Printable(why)));
}

void Sqlite::Require(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE) Fail(sqlite3_errmsg(database_.get()));
}

}  // namespace statecraft
