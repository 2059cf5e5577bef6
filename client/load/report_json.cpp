#include <nlohmann/json.hpp>

#include "client/load/report.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr size_t kLargestReport = size_t{256} << 20;
constexpr std::array<std::pair<const char*, uint64_t Tally::*>, 4> kCounts = {
    {{"joined", &Tally::joined},
     {"snapshots", &Tally::snapshots},
     {"bytes_down", &Tally::bytes_down},
     {"bytes_up", &Tally::bytes_up}}};

Json ToJson(const Tally& tally) {
  Json json = {{"failures", tally.failures}, {"played_seconds", tally.played_seconds}};
  for (const auto& [key, count] : kCounts) json[key] = tally.*count;
  for (const auto& [key, histogram] : kHistograms)
    json["microseconds"][key] = (tally.*histogram).Samples();
  return json;
}

Tally ToTally(const nlohmann::json& json) {
  Tally tally{.played_seconds = json.at("played_seconds")};
  for (const auto& [why, count] : json.at("failures").items())
    tally.failures[Printable(why)] = count;
  for (const auto& [key, count] : kCounts) tally.*count = json.at(key);
  for (const auto& [key, histogram] : kHistograms) {
    for (const nlohmann::json& sample : json.at("microseconds").at(key))
      (tally.*histogram).Add(std::chrono::microseconds(sample.at(0).get<uint32_t>()), sample.at(1));
  }
  return tally;
}

}  // namespace

std::string ReportJson(const Results& results, std::span<const std::string> broken) {
  const Tally all = results.Total();
  Json json = {{"format", kFormat},
               {"server", results.server},
               {"connected", results.connected},
               {"joined", all.joined},
               {"failed", all.failed()},
               {"failures", all.failures},
               {"snapshots_per_second", all.PerPlayerSecond(all.snapshots)},
               {"bytes_down_per_second", all.PerPlayerSecond(all.bytes_down)},
               {"bytes_up_per_second", all.PerPlayerSecond(all.bytes_up)}};
  for (const auto& [key, member] : kHistograms) {
    const Histogram& it = all.*member;
    json[key] = {
        {"p50", it.PercentileMs(0.5)}, {"p99", it.PercentileMs(0.99)}, {"max", it.max_ms()}};
  }
  json["valid"] = results.invalid_because.empty();
  json["invalid_because"] = results.invalid_because;
  json["broken_thresholds"] = std::vector(broken.begin(), broken.end());
  if (results.capacity)
    json.update({{"capacity", *results.capacity}, {"capacity_limit", results.capacity_limit}});
  json["started_at"] = results.started_at;
  json["interval_seconds"] = results.interval_seconds;

  // The figures are indented for people, and each interval takes one line.
  const auto dump = [](const Json& it, int indent) {
    return it.dump(indent, ' ', false, Json::error_handler_t::replace);
  };
  std::string text = dump(json, 2);
  text.replace(text.rfind('\n'), std::string::npos, ",\n  \"intervals\": [");
  for (const Tally& interval : results.intervals)
    text += (text.back() == '[' ? "\n    " : ",\n    ") + dump(ToJson(interval), -1);
  return text + "\n  ]\n}\n";
}

Results ReadReport(const std::filesystem::path& path) {
  try {
    const nlohmann::json json = nlohmann::json::parse(ReadFile(path, kLargestReport));
    Results results{.server = Printable(json.at("server").get<std::string>()),
                    .started_at = json.at("started_at"),
                    .interval_seconds = json.at("interval_seconds"),
                    .connected = json.at("connected")};
    if (json.at("format") != kFormat || results.interval_seconds < 1 ||
        results.interval_seconds > 1e9 || std::abs(results.started_at) > 1e12) {
      throw std::runtime_error(Format("{} is damaged, or from a newer version", path.string()));
    }
    for (const nlohmann::json& why : json.at("invalid_because"))
      results.invalid_because.push_back(Printable(why.get<std::string>()));
    for (const nlohmann::json& interval : json.at("intervals"))
      results.intervals.push_back(ToTally(interval));
    return results;
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(
        Format("{} is not a report from --json: {}", path.string(), Printable(error.what())));
  }
}

}  // namespace statecraft
