#include "client/load/scenario.h"

#include <numbers>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/data/field.h"
#include "shared/data_file/data_file.h"

namespace statecraft {
namespace {

constexpr Range kPlayers{0, 1'000'000};
constexpr Range kSeconds{0.1, 1e7};

// "5%", or a share such as 0.05.
double ReadShare(const Field& field) {
  const std::optional<double> percent =
      field.Is(Node::Type::kText) ? ParseAmount(field.node().text, "%") : std::nullopt;
  if (percent && *percent >= 0 && *percent <= 100) return *percent / 100;
  if (!field ||
      (field.Is(Node::Type::kNumber) && field.node().number >= 0 && field.node().number < 1))
    return field.Number(0);
  field.Expected(R"(a share such as "5%")");
  return 0;
}

// A bare number could be seconds or milliseconds, so a unit is required.
std::optional<double> ReadMs(const Field& field, double most_seconds) {
  if (!field) return std::nullopt;
  if (field.Is(Node::Type::kNumber) && field.node().number != 0) {
    field.Expected(R"(a time with its unit, such as "80ms")");
    return std::nullopt;
  }
  return field.Seconds(0, {0, most_seconds}) * 1000;
}

LoadStage ReadStage(const Field& field) {
  Table table(field);
  const LoadStage stage{static_cast<uint32_t>(table["players"].Required().Whole(0, kPlayers)),
                        table["seconds"].Required().Seconds(1, kSeconds), table["ramp"].Flag(false),
                        ReadShare(table["churn"])};
  table.Finish();
  return stage;
}

BotRole ReadRole(const Field& field, const std::filesystem::path& folder) {
  Table table(field);
  BotRole role{.share = table["share"].Number(1, {1e-6, 1e6}),
               .faults = {LinkFaults::OneWay(ReadMs(table["latency"], 4).value_or(0)),
                          LinkFaults::OneWay(ReadMs(table["jitter"], 4).value_or(0)),
                          ReadShare(table["loss"])},
               .room = table["room"].Text()};
  try {
    if (table["script"]) role.script = InputScript::Load(folder / table["script"].Text());
  } catch (const std::runtime_error& error) {
    table["script"].Error(error.what());
  }
  table.Finish();
  return role;
}

Thresholds ReadThresholds(const Field& field) {
  Table table(field);
  Thresholds thresholds{ReadMs(table["max_latency"], 1e4), ReadMs(table["max_lateness"], 1e4),
                        ReadMs(table["max_gap"], 1e4)};
  if (table["min_snapshots"])
    thresholds.snapshots_per_second = table["min_snapshots"].Number(0, {0, 1000});
  thresholds.failed = table["max_failed"].Whole(0, {0, 1e9});
  table.Finish();
  return thresholds;
}

}  // namespace

std::vector<std::string> Thresholds::BrokenBy(const Tally& tally) const {
  std::vector<std::string> broken;
  if (tally.failed() > failed) {
    const auto commonest =
        std::ranges::max_element(tally.failures, {}, [](const auto& it) { return it.second; });
    broken.push_back(Format("{} bots failed: {}", tally.failed(), commonest->first));
  }
  const auto check = [&](const char* what, const Histogram& histogram, std::optional<double> most) {
    const double ms = histogram.PercentileMs(0.99);
    if (most && ms > *most)
      broken.push_back(Format("p99 {} is {:.1f} ms, over {:g} ms", what, ms, *most));
  };
  check("latency", tally.latency, latency_ms);
  check("step lateness", tally.step_lateness, step_lateness_ms);
  check("snapshot gap", tally.gaps, snapshot_gap_ms);
  if (const double rate = tally.PerPlayerSecond(tally.snapshots);
      snapshots_per_second && rate < *snapshots_per_second) {
    broken.push_back(
        Format("clients got {:.1f} snapshots a second, under {:g}", rate, *snapshots_per_second));
  }
  return broken;
}

double Scenario::seconds() const {
  double total = 0;
  for (const LoadStage& stage : stages) total += stage.seconds;
  return total;
}

uint32_t Scenario::most_players() const {
  return std::ranges::max(stages, {}, &LoadStage::players).players;
}

LoadStage Scenario::At(double at_seconds) const {
  double before = 0;
  for (LoadStage stage : stages) {
    if (at_seconds < stage.seconds) {
      if (stage.ramp)
        stage.players = std::lround(std::lerp(before, stage.players, at_seconds / stage.seconds));
      return stage;
    }
    at_seconds -= stage.seconds;
    before = stage.players;
  }
  return stages.back();
}

const BotRole& Scenario::RoleOf(uint32_t number) const {
  double total = 0;
  for (const BotRole& role : roles) total += role.share;
  // Multiples of the golden ratio spread evenly, however few there are.
  double left = std::fmod(number * std::numbers::phi, 1.0) * total;
  for (const BotRole& role : roles) {
    left -= role.share;
    if (left < 0) return role;
  }
  return roles.back();
}

std::optional<std::vector<LoadStage>> NamedStages(std::string_view name, uint32_t players,
                                                  std::optional<double> seconds) {
  const std::string shape = Fold(name);
  const double all = seconds.value_or(shape == "soak" ? 1200 : 30);
  const uint32_t few = (players + 4) / 5;
  using Stages = std::vector<LoadStage>;
  if (shape == "hold") return Stages{{players, all}};
  if (shape == "ramp") return Stages{{players, all * 0.8, true}, {players, all * 0.2}};
  if (shape == "spike") return Stages{{few, all / 3}, {players, all / 3}, {few, all / 3}};
  if (shape == "churn") return Stages{{players, all, false, 0.1}};
  if (shape == "soak") return Stages{{players, all, false, 0.01}};
  return std::nullopt;
}

Scenario ReadScenario(const std::filesystem::path& path) {
  Problems problems;
  Scenario scenario;
  if (const std::optional<Node> root = ReadToml(path, problems.StartOf(path.string()), problems)) {
    Table table(Field(*root, problems));
    for (const Field& stage : table["stage"].Items()) scenario.stages.push_back(ReadStage(stage));
    for (const Field& role : table["bots"].Items())
      scenario.roles.push_back(ReadRole(role, path.parent_path()));
    scenario.thresholds = ReadThresholds(table["thresholds"]);
    table.Finish();
    if (scenario.stages.empty())
      table.field().Error("there is no [[stage]]; add one, with players and seconds");
  }
  problems.ThrowIfAny();
  return scenario;
}

}  // namespace statecraft
