
#include "client/load/report.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

std::string Spread(const char* label, const Histogram& it) {
  return Format("{:<15}p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms\n", label, it.PercentileMs(0.5),
                it.PercentileMs(0.99), it.max_ms());
}

}  // namespace

std::string ProgressLine(const Results& results) {
  const Tally& it = results.intervals.back();
  return Format(
      "{:>5.0f} s {:>6.0f} playing {:>3} failed  {:4.1f} snapshots/s  p99 {:5.1f} ms, late {:.1f} "
      "ms",
      results.interval_seconds * static_cast<double>(results.intervals.size()),
      it.played_seconds / results.interval_seconds, it.failed(), it.PerPlayerSecond(it.snapshots),
      it.latency.PercentileMs(0.99), it.step_lateness.PercentileMs(0.99));
}

std::string Summary(const Results& results, std::span<const std::string> broken) {
  const Tally all = results.Total();
  std::string text = Format("players        {} connected, {} failed, {} joined in all\n",
                            results.connected, all.failed(), all.joined);
  for (const auto& [why, count] : all.failures)
    text += Format("               {} x {}\n", count, why);
  text += Format("snapshots      {:.1f} a second for each\n", all.PerPlayerSecond(all.snapshots));
  text += Spread("latency", all.latency) + Spread("snapshot gap", all.gaps) +
          Spread("step lateness", all.step_lateness) + Spread("joining", all.join_time);
  text += Format(
      "traffic        {:.0f} bytes down and {:.0f} up a player-second, without IP and UDP "
      "headers\n",
      all.PerPlayerSecond(all.bytes_down), all.PerPlayerSecond(all.bytes_up));
  if (results.invalid_because.empty()) text += "run            valid\n";
  for (const std::string& why : results.invalid_because)
    text += Format("run            INVALID: {}\n", why);
  for (const std::string& line : broken) text += Format("threshold      {}\n", line);
  if (results.capacity)
    text += Format("capacity       {} players; {}\n", *results.capacity, results.capacity_limit);
  return text;
}

}  // namespace statecraft
