
#include <functional>

#include "client/load/report.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr std::string_view kOpening = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Statecraft load test</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2433; background: #f4f6fa; max-width: 1120px; margin: 0 auto; padding: 24px }
h1 { font-size: 24px; margin: 0 } h2 { font-size: 15px; margin: 0 } p { margin: 4px 0; color: #566079 }
.verdict { padding: 10px 14px; margin: 16px 0; border-radius: 6px; color: #fff; background: #23794a; font-weight: 600 }
.verdict.bad { background: #b3303c }
pre, section { background: #fff; border-radius: 6px; padding: 14px; margin: 0; box-shadow: 0 1px 2px #0002 }
pre { margin-bottom: 16px; white-space: pre-wrap }
main { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)) }
section p { font-size: 13px } section b { margin-right: 12px; font-size: 13px }
svg { width: 100%; display: block } svg text { font-size: 11px; fill: #566079 } svg line { stroke: #e3e7ef }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
</style>
)";

constexpr std::array<const char*, 3> kColours = {"#1f6fe0", "#e08a1f", "#b3303c"};

struct Series {
  const char* name;
  /// Nothing for an interval that has no such figure.
  std::function<std::optional<double>(const Tally&)> value;
};

// The smallest of 1, 2, 5, 10 and so on that cuts `span` into at most five parts.
double TickFor(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 5)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (span / (factor * power) <= 5) return factor * power;
  }
  return 10 * power;
}

std::string Chart(const Results& results, std::string_view title, std::string_view about,
                  const std::vector<Series>& series) {
  constexpr double kLeft = 48;
  constexpr double kRight = 505;
  constexpr double kTop = 10;
  constexpr double kBottom = 165;
  double most = 1;
  for (const Series& line : series) {
    for (const Tally& tally : results.intervals)
      most = std::max(most, line.value(tally).value_or(0));
  }
  const double tick = TickFor(most);
  const auto ticks = static_cast<int>(std::ceil(most * 1.02 / tick));
  const double seconds =
      std::max(results.interval_seconds * static_cast<double>(results.intervals.size()), 1.0);
  const auto x_of = [&](double at) { return std::lerp(kLeft, kRight, at / seconds); };
  const auto y_of = [&](double value) { return std::lerp(kBottom, kTop, value / (ticks * tick)); };

  std::string svg;
  for (int i = 0; i <= ticks; ++i) {
    svg += Format(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:g}</text>)",
        kLeft, kRight, y_of(i * tick), kLeft - 6, i * tick);
  }
  for (int i = 0; i * TickFor(seconds) <= seconds; ++i) {
    const double at = i * TickFor(seconds);
    svg += Format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)", x_of(at),
                  kBottom + 16, at);
  }
  std::string legend;
  for (size_t line = 0; line < series.size(); ++line) {
    std::string points;
    for (size_t i = 0; i < results.intervals.size(); ++i) {
      if (const std::optional<double> value = series[line].value(results.intervals[i])) {
        points +=
            Format("{:.1f},{:.1f} ",
                   x_of((static_cast<double>(i) + 0.5) * results.interval_seconds), y_of(*value));
      }
    }
    svg += Format(R"(<polyline stroke="{}" points="{}"/>)", kColours[line], points);
    legend += Format(R"(<b style="color:{}">{}</b>)", kColours[line], series[line].name);
  }
  return Format("<section><h2>{}</h2><p>{}</p>{}<svg viewBox=\"0 0 520 188\">{}</svg></section>\n",
                title, about, legend, svg);
}

std::vector<Series> Spread(Histogram Tally::* histogram) {
  const auto at = [=](double share) {
    return [=](const Tally& it) {
      return (it.*histogram).count() > 0 ? std::optional((it.*histogram).PercentileMs(share))
                                         : std::nullopt;
    };
  };
  return {{"p50", at(0.5)}, {"p99", at(0.99)}, {"max", at(1)}};
}

Series Rate(const char* name, uint64_t Tally::* count) {
  return {name, [=](const Tally& it) {
            return it.played_seconds > 0 ? std::optional(it.PerPlayerSecond(it.*count))
                                         : std::nullopt;
          }};
}

}  // namespace

std::string ReportHtml(const Results& results, std::span<const std::string> broken) {
  const bool valid = results.invalid_because.empty();
  const std::string verdict =
      !valid             ? "Invalid: " + results.invalid_because[0]
      : !broken.empty()  ? "Failed: " + broken[0]
      : results.capacity ? Format("The largest load that held: {} players", *results.capacity)
                         : "Valid, and within its thresholds";
  std::string page(kOpening);
  page += Format(
      "<h1>Load test of {}</h1><p>{:%Y-%m-%d %H:%M} UTC</p>\n<div "
      "class=\"verdict{}\">{}</div>\n<pre>{}</pre>\n<main>\n",
      EscapeMarkup(results.server), CalendarTime(results.started_at),
      valid && broken.empty() ? "" : " bad", EscapeMarkup(verdict),
      EscapeMarkup(Summary(results, broken)));
  const double interval = results.interval_seconds;
  page += Chart(
      results, "Players", "How many were playing, and how many joined or failed each second.",
      {{"playing", [=](const Tally& it) { return it.played_seconds / interval; }},
       {"joined", [=](const Tally& it) { return static_cast<double>(it.joined) / interval; }},
       {"failed", [=](const Tally& it) { return static_cast<double>(it.failed()) / interval; }}});
  page += Chart(results, "Latency, ms",
                "From when an input was due to be sent until a snapshot showed it applied.",
                Spread(&Tally::latency));
  page += Chart(results, "Step lateness, ms",
                "How late the server began its rooms' steps. A step is 16.7 ms.",
                Spread(&Tally::step_lateness));
  page += Chart(results, "Snapshot gap, ms",
                "From one snapshot to the next; 33.3 when all is well.", Spread(&Tally::gaps));
  page += Chart(results, "Snapshots a second", "For each player; 30 when all is well.",
                {Rate("received", &Tally::snapshots)});
  page += Chart(results, "Bytes a player-second", "Without IP and UDP headers.",
                {Rate("down", &Tally::bytes_down), Rate("up", &Tally::bytes_up)});
  page += Chart(results, "Joining, ms", "From the first hello to the first snapshot.",
                Spread(&Tally::join_time));
  page += Chart(results, "Generator lateness, ms",
                "How late the load tester itself was. A p99 over 10 makes a run invalid.",
                Spread(&Tally::generator_lateness));
  return page + "</main></html>\n";
}

}  // namespace statecraft
