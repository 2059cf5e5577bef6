// The server's log. A message names its fields, as in "'{player}' left". In JSON, each field is
// also a member of its own.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "shared/base/token_bucket.h"

namespace statecraft {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };
enum class LogFormat : uint8_t { kText, kJson };

struct LogField {
  LogField(std::string_view field_name, std::string_view text) : name(field_name), value(text) {}
  template <typename Number>
    requires std::is_integral_v<Number>
  LogField(std::string_view field_name, Number number)
      : name(field_name), value(std::to_string(number)), is_number(true) {}

  std::string_view name;
  std::string value;
  bool is_number = false;
};
using LogFields = std::initializer_list<LogField>;

/// Logs to standard error for as long as it lives, from a thread of its own. Lines are dropped when
/// that is behind, so a slow terminal stalls no step. Without one, nothing is logged.
class Logging {
 public:
  Logging(LogFormat format, LogLevel least);
  ~Logging();
  Logging(const Logging&) = delete;
  Logging& operator=(const Logging&) = delete;
};

/// Safe from any thread, and whatever the fields hold stays on one line.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

/// For the lines that clients can cause, since they choose how often to. Use from one thread.
class LimitedLog {
 public:
  void Write(Time now, LogLevel level, std::string_view message, LogFields fields);

 private:
  TokenBucket bucket_;
  uint64_t skipped_ = 0;
};

/// For a fault that goes on: logs it when its reason changes, and otherwise now and then. Use from
/// one thread.
class FaultLog {
 public:
  /// `message` has the field {error}.
  void Write(Time now, LogLevel level, std::string_view message, const std::string& error);
  /// The fault is over, so the next is news.
  void Clear() { last_.clear(); }

 private:
  std::string last_;
  Time repeat_at_;
  TokenBucket bucket_;
};

}  // namespace statecraft
