#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/load/tally.h"
#include "shared/input_script/input_script.h"
#include "shared/transport/link.h"

namespace statecraft {

/// A stretch of a load test.
struct LoadStage {
  uint32_t players = 0;
  double seconds = 0;
  /// The number of players moves steadily there from the last stage's, and not at once.
  bool ramp = false;
  /// The share of the players who leave each second, and are replaced.
  double churn = 0;
};

/// One sort of bot.
struct BotRole {
  double share = 1;
  /// Played over and over. Without one, the bot plays at random.
  std::optional<InputScript> script;
  LinkFaults faults;
  std::string room;
};

/// What a run must keep to. The first three are 99th percentiles.
struct Thresholds {
  std::optional<double> latency_ms;
  std::optional<double> step_lateness_ms;
  std::optional<double> snapshot_gap_ms;
  std::optional<double> snapshots_per_second;
  uint64_t failed = 0;

  /// A line for each that the tally breaks.
  std::vector<std::string> BrokenBy(const Tally& tally) const;
};

struct Scenario {
  std::vector<LoadStage> stages;
  std::vector<BotRole> roles;
  Thresholds thresholds;

  double seconds() const;
  uint32_t most_players() const;
  /// The stage at a time, with the players that there should be just then.
  LoadStage At(double at_seconds) const;
  /// The role of the bot with this number. Any run of numbers has about the right shares.
  const BotRole& RoleOf(uint32_t number) const;
};

/// The stages of "hold", "ramp", "spike", "churn" or "soak". Nothing for any other name.
std::optional<std::vector<LoadStage>> NamedStages(std::string_view name, uint32_t players,
                                                  std::optional<double> seconds);

/// Throws std::runtime_error, with a line for each mistake.
Scenario ReadScenario(const std::filesystem::path& path);

}  // namespace statecraft
