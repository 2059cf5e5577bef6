#include "client/load/capacity.h"

#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr size_t kJudgedSeconds = 4;
constexpr uint32_t kLeastRise = 250;

}  // namespace

CapacitySearch::CapacitySearch(uint32_t most_players, double joins_per_second,
                               Thresholds thresholds)
    : thresholds_(thresholds) {
  thresholds_.latency_ms = thresholds.latency_ms.value_or(100);
  thresholds_.step_lateness_ms = thresholds.step_lateness_ms.value_or(1000.0 / kStepsPerSecond);
  thresholds_.snapshots_per_second = thresholds.snapshots_per_second.value_or(29);
  const uint32_t least_rise = std::min(kLeastRise, (most_players + 7) / 8);
  for (uint32_t players = 0; players < most_players;) {
    const uint32_t rise =
        std::min(std::max(least_rise, players / 10 / 50 * 50), most_players - players);
    players += rise;
    stages_.push_back({players, std::ceil(rise / joins_per_second + 0.5) + kJudgedSeconds});
  }
}

bool CapacitySearch::Judge(const Results& results) {
  while (!broke_ && level_ < stages_.size()) {
    const LoadStage& stage = stages_[level_];
    const size_t end = judged_ + static_cast<size_t>(stage.seconds);
    Tally settled = results.Total(end - kJudgedSeconds, end);
    settled.failures = results.Total(0, end).failures;
    const bool finished = results.intervals.size() >= end;
    if (!finished && settled.failed() <= thresholds_.failed) return true;

    std::vector<std::string> broken = thresholds_.BrokenBy(settled);
    const std::optional<std::string> invalid = WhyInvalid(settled);
    const double playing = settled.played_seconds / kJudgedSeconds;
    if (broken.empty() &&
        playing < 0.98 * (stage.players - static_cast<double>(settled.failed()))) {
      broken.push_back(Format("only {:.0f} got into the game", playing));
    }
    if (invalid && settled.snapshots > 0) broken = {*invalid + "; the server may hold more"};
    broke_ = !broken.empty();
    if (broke_) {
      limit_ = Format("at {} players, {}", stage.players, Join(broken, "; "));
      break;
    }
    capacity_ = stage.players;
    judged_ = end;
    if (++level_ == stages_.size()) limit_ = "that is the most that was asked for; raise --players";
  }
  return !broke_;
}

}  // namespace statecraft
