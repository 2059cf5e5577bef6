#include "client/load/report.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace statecraft {
namespace {

double PerPlayerSecond(uint64_t total, const Tally& tally) {
  return tally.played_seconds > 0 ? static_cast<double>(total) / tally.played_seconds : 0;
}

nlohmann::ordered_json Percentiles(const Histogram& histogram) {
  return {{"p50", histogram.PercentileMs(0.5)},
          {"p99", histogram.PercentileMs(0.99)},
          {"max", histogram.max_ms()}};
}

}  // namespace

std::optional<std::string> WhyInvalid(const Tally& tally) {
  constexpr double kMostLatenessMs = 10;
  if (tally.snapshots == 0) return "no bot played, so nothing was measured";
  const double late_ms = tally.lateness.PercentileMs(0.99);
  if (late_ms <= kMostLatenessMs) return std::nullopt;
  return fmt::format(
      "the generator could not keep its schedule (1% of turns were over {:.0f} ms late); "
      "use fewer players, or more cores",
      late_ms);
}

std::string Summary(const Tally& tally) {
  std::string text =
      fmt::format("players     {} connected, {} failed\n", tally.connected, tally.failed());
  for (const auto& [why, count] : tally.failures)
    text += fmt::format("            {} x {}\n", count, why);
  text += fmt::format("snapshots   {:.1f} a second for each\n",
                      PerPlayerSecond(tally.snapshots, tally));
  text += fmt::format("latency     p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms\n",
                      tally.latency.PercentileMs(0.5), tally.latency.PercentileMs(0.99),
                      tally.latency.max_ms());
  text += fmt::format(
      "traffic     {:.0f} bytes down and {:.0f} up a player-second, without IP and UDP headers\n",
      PerPlayerSecond(tally.bytes_down, tally), PerPlayerSecond(tally.bytes_up, tally));
  const std::optional<std::string> why = WhyInvalid(tally);
  return text + fmt::format("run         {}\n", why ? "INVALID: " + *why : "valid");
}

std::string ReportJson(const Tally& tally) {
  const std::optional<std::string> why = WhyInvalid(tally);
  nlohmann::ordered_json json = {
      {"connected", tally.connected},
      {"failed", tally.failed()},
      {"failures", tally.failures},
      {"snapshots_per_second", PerPlayerSecond(tally.snapshots, tally)},
      {"latency_ms", Percentiles(tally.latency)},
      {"bytes_down_per_second", PerPlayerSecond(tally.bytes_down, tally)},
      {"bytes_up_per_second", PerPlayerSecond(tally.bytes_up, tally)},
      {"generator_lateness_ms", Percentiles(tally.lateness)},
      {"valid", !why}};
  if (why) json["invalid_because"] = *why;
  return json.dump(2) + "\n";
}

}  // namespace statecraft
