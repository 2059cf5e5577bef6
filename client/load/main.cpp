#include <fmt/core.h>

#include <fstream>

#include "client/core/udp_client.h"
#include "client/load/report.h"
#include "client/load/swarm.h"
#include "shared/program/interrupt.h"
#include "shared/program/link_options.h"

namespace statecraft {
namespace {

int RunLoad(LoadPlan plan, const HostPort& server, const std::string& json_path) {
  plan.bots.address = ResolveHost(server.host).front();
  plan.bots.port = server.port;
  // Opened first, so that a bad path does not cost the run.
  std::ofstream json;
  if (!json_path.empty()) json.open(json_path);
  const auto check_json = [&] {
    if (json) return;
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", json_path, std::generic_category().message(errno)));
  };
  check_json();

  CatchInterrupts();
  fmt::print(stderr, "running {} bots against {} for {} s\n", plan.players, server.ToString(),
             plan.seconds);
  const Tally tally = RunSwarm(plan);
  fmt::print("{}", Summary(tally));
  static_cast<void>(std::fflush(stdout));
  if (json.is_open()) json << ReportJson(tally) << std::flush;
  check_json();
  if (tally.failures.empty()) return 0;
  const auto commonest =
      std::ranges::max_element(tally.failures, {}, [](const auto& it) { return it.second; });
  throw std::runtime_error(fmt::format("{}: {} of {} bots failed: {}", server.ToString(),
                                       tally.failed(), plan.players, commonest->first));
}

int Main(int argc, char** argv) {
  CLI::App app("Load-tests a Statecraft server with bots that are real clients.",
               "statecraft-load");
  LoadPlan plan{.threads = UsableCores()};
  std::string server;
  std::string json_path;
  app.add_option("HOST:PORT", server, "The server (default: 127.0.0.1:7350)");
  app.add_option("--players", plan.players, "How many bots")
      ->required()
      ->check(Between(1, 1'000'000));
  app.add_option("--seconds", plan.seconds, "How long to run")
      ->check(Between(0.1, 1e7))
      ->capture_default_str();
  app.add_option("--json", json_path, "Also write the figures here")->type_name("FILE");
  app.add_option("--room", plan.bots.room, "The room to join (default: any free seat)");
  app.add_option("--join-rate", plan.joins_per_second, "Joins a second")
      ->check(Between(0.01, 1e6))
      ->capture_default_str();
  app.add_option("--threads", plan.threads, "Threads (default: one for each core)")
      ->check(Between(1, 1024));
  app.add_option("--seed", plan.bots.seed, "Seeds the bots' play")->capture_default_str();
  AddLinkOptions(app, plan.bots.faults);
  return RunProgram(app, argc, argv,
                    [&] { return RunLoad(plan, HostPort::Parse(server), json_path); });
}

}  // namespace
}  // namespace statecraft

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options can throw
int main(int argc, char** argv) { return statecraft::Main(argc, argv); }
