#include "client/load/run_load.h"
#include "shared/program/interrupt.h"
#include "shared/program/link_options.h"
#include "shared/program/resources.h"

namespace statecraft {
namespace {

void AddScenarioOptions(CLI::App& app, LoadOptions& options) {
  app.option_defaults()->group("The load");
  app.add_option("--players", options.players, "How many bots, at most")
      ->check(Between(1, 1'000'000));
  app.add_option("--seconds", options.seconds, "How long to run (default: 30, or 1200 for a soak)")
      ->check(Between(0.1, 1e7));
  app.add_option("--scenario", options.scenario, "hold, ramp, spike, churn, soak, or a TOML file")
      ->capture_default_str();
  app.add_flag("--find-capacity", options.find_capacity, "Add players until a threshold breaks")
      ->excludes("--seconds");
  app.add_option("--join-rate", options.swarm.joins_per_second, "Joins a second, at most")
      ->check(Between(0.01, 1e6))
      ->capture_default_str();
  app.option_defaults()->group("The bots");
  app.add_option("--script", options.script, "Play this over and over, and not at random")
      ->type_name("FILE");
  app.add_option("--room", options.role.room, "The room to join (default: any free seat)");
  AddLinkOptions(app, options.role.faults);
  app.add_flag("--predict", options.predict, "Predict, as real clients do in a game that asks");
  AddCredentialOptions(app, options.credentials);
  AddTokenSecretOption(app, options.token_secret_file);
  app.add_option("--source", options.swarm.sources, "Local addresses to spread the bots over")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ADDR,...");
  app.add_option("--threads", options.swarm.threads, "Threads (default: one for each core)")
      ->check(Between(1, 1024));
  app.add_option("--seed", options.swarm.seed, "Seeds their play")->capture_default_str();
}

void AddReportOptions(CLI::App& app, LoadOptions& options) {
  Thresholds& limits = options.thresholds;
  app.option_defaults()->group("Thresholds, which set the exit status");
  app.add_option("--max-latency", limits.latency_ms, "Of p99 latency")
      ->check(Between(0, 1e7))
      ->type_name("MS");
  app.add_option("--max-lateness", limits.step_lateness_ms, "Of p99 step lateness")
      ->check(Between(0, 1e7))
      ->type_name("MS");
  app.add_option("--max-gap", limits.snapshot_gap_ms, "Of the p99 gap between snapshots")
      ->check(Between(0, 1e7))
      ->type_name("MS");
  app.add_option("--min-snapshots", limits.snapshots_per_second, "A second, for each player")
      ->check(Between(0, 1000));
  app.add_option("--max-failed", limits.failed, "Bots that may fail")
      ->check(Between(0, 1e9))
      ->capture_default_str();
  app.option_defaults()->group("Reports");
  app.add_option("--json", options.json, "Write the figures here")->type_name("FILE");
  app.add_option("--html", options.html, "Write a page of charts here")->type_name("FILE");
  app.add_option("--merge", options.merge, "Run nothing, and report on these JSON files together")
      ->type_name("FILE")
      ->excludes("--players", "--find-capacity");
}

int Main(int argc, char** argv) {
  CLI::App app("Load-tests a Statecraft server with bots that are real clients.",
               "statecraft-load");
  app.footer(R"(Examples:
  statecraft-load --players 1000 --html report.html
  statecraft-load example.org:7350 --scenario churn --players 200 --max-latency 150
  statecraft-load --find-capacity)");
  LoadOptions options{.swarm = {.threads = Resources().Cores()}};
  app.add_option("SERVER", options.server,
                 "Its HOST:PORT, or ws://HOST:PORT for WebSocket (default: 127.0.0.1:7350)");
  AddScenarioOptions(app, options);
  AddReportOptions(app, options);
  app.option_defaults()->group("Options");
  return RunProgram(app, argc, argv, [&] {
    CatchInterrupts();
    RunLoadTest(options);
    return 0;
  });
}

}  // namespace
}  // namespace statecraft

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options can throw
int main(int argc, char** argv) { return statecraft::Main(argc, argv); }
