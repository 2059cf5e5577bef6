#include "server/log/log.h"

#include <fmt/args.h>
#include <nlohmann/json.hpp>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "shared/base/text.h"

namespace statecraft {
namespace {

struct Output {
  std::shared_ptr<spdlog::details::thread_pool> thread;
  std::shared_ptr<spdlog::logger> logger;
  LogFormat format = LogFormat::kText;
};

constexpr Rate kLines{4, 20};
constexpr Rate kFaults{1, 5};

// Set while no other thread runs.
Output output;

spdlog::level::level_enum LevelOf(LogLevel level) {
  return std::array{spdlog::level::info, spdlog::level::warn,
                    spdlog::level::err}[static_cast<size_t>(level)];
}

}  // namespace

Logging::Logging(LogFormat format, LogLevel least) {
  constexpr size_t kMostWaiting = 1024;
  output.format = format;
  output.thread = std::make_shared<spdlog::details::thread_pool>(kMostWaiting, 1);
  output.logger = std::make_shared<spdlog::async_logger>(
      "server", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), output.thread,
      spdlog::async_overflow_policy::overrun_oldest);
  output.logger->set_level(LevelOf(least));
  if (format == LogFormat::kJson) {
    output.logger->set_pattern(R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v)",
                               spdlog::pattern_time_type::utc);
  } else {
    output.logger->set_pattern("%Y-%m-%d %T %^%l%$: %v");
  }
}

// The thread writes what is waiting before it ends.
Logging::~Logging() { output = {}; }

void Log(LogLevel level, std::string_view message, LogFields fields) {
  if (!output.logger || !output.logger->should_log(LevelOf(level))) return;
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const LogField& field : fields)
    arguments.push_back(fmt::arg(std::string(field.name).c_str(), Printable(field.value)));
  std::string line = fmt::vformat(message, arguments);
  if (output.format == LogFormat::kJson) {
    nlohmann::ordered_json json = {{"message", line}};
    for (const LogField& field : fields) {
      json[std::string(field.name)] = field.is_number
                                          ? nlohmann::ordered_json::parse(field.value)
                                          : nlohmann::ordered_json(Printable(field.value));
    }
    // The pattern has opened the object.
    line = json.dump().substr(1);
  }
  output.logger->log(LevelOf(level), line);
}

void LimitedLog::Write(Time now, LogLevel level, std::string_view message, LogFields fields) {
  if (!bucket_.Take(kLines, now)) {
    ++skipped_;
    return;
  }
  if (skipped_ > 0 && bucket_.Has(kLines, now))
    Log(LogLevel::kInfo, "{lines} lines about clients were not logged",
        {{"lines", std::exchange(skipped_, 0)}});
  Log(level, message, fields);
}

void FaultLog::Write(Time now, LogLevel level, std::string_view message, const std::string& error) {
  if ((error == last_ && now < repeat_at_) || !bucket_.Take(kFaults, now)) return;
  last_ = error;
  repeat_at_ = now + std::chrono::minutes(1);
  Log(level, message, {{"error", error}});
}

}  // namespace statecraft
