#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>

struct sqlite3;       // NOLINT(readability-identifier-naming): SQLite names these
struct sqlite3_stmt;  // NOLINT(readability-identifier-naming)

namespace statecraft {

/// A connection to an SQLite file that exists. Each call throws std::runtime_error, naming the
/// file.
class Sqlite {
 public:
  using Value = std::variant<std::string_view, int64_t, double>;

  /// One row of a result, for the length of a call.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

    bool IsText(int column) const;
    std::string Text(int column) const;
    int64_t Whole(int column) const;
    double Number(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// ":memory:" needs no file. Until `Trust`, closing writes nothing.
  explicit Sqlite(std::filesystem::path file);

  /// What is wrong with the file, or that it is no database; empty if it is sound.
  std::string FindDamage();
  void Trust();
  /// Runs one statement, which stays compiled.
  void Run(const std::string& sql, std::initializer_list<Value> values = {},
           const std::function<void(const Row&)>& on_row = nullptr);
  /// The first column of the last row; empty if there is none.
  std::string Ask(const std::string& sql, std::initializer_list<Value> values = {});
  /// Runs `work` in a transaction that starts with `begin`, and rolls it back if that throws.
  void Transact(const char* begin, const std::function<void()>& work);
  /// Moves the write-ahead log into the file. False, without waiting, if it is in use.
  bool Checkpoint();
  /// The database, as a file would hold it.
  std::string Bytes();

  const std::filesystem::path& file() const { return file_; }
  [[noreturn]] void Fail(std::string_view why) const;

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void Require(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::map<std::string, Statement> statements_;
};

}  // namespace statecraft
