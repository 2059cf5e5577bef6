#include "client/load/run_load.h"

#include <unistd.h>

#include "client/load/bot_socket.h"
#include "client/load/capacity.h"
#include "client/load/report.h"
#include "client/native/known_servers.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/platform/files.h"
#include "shared/platform/host_names.h"
#include "shared/token/token.h"

namespace statecraft {
namespace {

constexpr double kMostIntervals = 600;
constexpr uint32_t kMostPlayersToSearch = 50'000;

Scenario ChooseScenario(const LoadOptions& options) {
  Scenario scenario;
  if (auto stages = NamedStages(options.scenario, options.players.value_or(0), options.seconds)) {
    if (!options.players && !options.find_capacity && options.merge.empty()) {
      throw std::runtime_error("give --players, --find-capacity or a --scenario file (see --help)");
    }
    scenario.stages = std::move(*stages);
  } else if (!std::filesystem::exists(options.scenario)) {
    throw std::runtime_error(Format(
        "the scenario '{}' is not a file, nor hold, ramp, spike, churn or soak", options.scenario));
  } else if ((options.players && !options.find_capacity) || options.seconds) {
    throw std::runtime_error(
        "a scenario's file gives its own players and seconds; leave out --players and --seconds");
  } else {
    scenario = ReadScenario(options.scenario);
  }
  const BotRole& role = options.role;
  if (scenario.roles.empty()) {
    scenario.roles = {role};
    if (!options.script.empty()) scenario.roles[0].script = InputScript::Load(options.script);
  } else if (!options.script.empty() || !role.room.empty() || role.faults != LinkFaults()) {
    throw std::runtime_error(
        "the scenario's file has [[bots]], so give scripts, rooms and link faults there");
  }
  for (const auto member : {&Thresholds::latency_ms, &Thresholds::step_lateness_ms,
                            &Thresholds::snapshot_gap_ms, &Thresholds::snapshots_per_second}) {
    if (options.thresholds.*member) scenario.thresholds.*member = options.thresholds.*member;
  }
  scenario.thresholds.failed = std::max(scenario.thresholds.failed, options.thresholds.failed);
  return scenario;
}

std::function<ClientOptions(uint32_t)> Credentials(const LoadOptions& options,
                                                   const HostPort& server) {
  constexpr double kTokenSeconds = 600;
  ClientOptions common{.password = options.credentials.Password(),
                       .server_key = options.credentials.server_key,
                       .predicts = options.predict};
  const std::string secret = ReadTokenSecret(options.token_secret_file);
  // With nothing to give away, bots take any key, and leave no files behind.
  if (!common.password.empty() || !secret.empty()) {
    common.check_key = [folder = StateFolder({}), server](const Key& key) {
      return CheckPinnedKey(folder, server, key);
    };
  }
  return [common, secret, run = RandomWord()](uint32_t number) {
    ClientOptions own = common;
    if (!secret.empty())
      own.token = MintToken(
          {Format("bot-{:08x}-{}", run, number + 1), "", UnixSeconds() + kTokenSeconds}, secret);
    return own;
  };
}

Results Measure(LoadOptions& options, Scenario scenario) {
  std::string_view address = options.server;
  const std::string scheme =
      Fold(address.substr(0, address.contains("://") ? address.find("://") + 3 : 0));
  if (!scheme.empty()) {
    if (scheme != "ws://" && scheme != "http://")
      throw std::runtime_error(
          "bots connect to HOST:PORT over UDP, or to ws://HOST:PORT, and have no TLS");
    options.swarm.transport = BotSocket::Transport::kWebSocket;
    address.remove_prefix(scheme.size());
    if (address.ends_with('/')) address.remove_suffix(1);
  }
  const HostPort server = HostPort::Parse(address);
  options.swarm.address = ResolveHost(server.host).front();
  options.swarm.port = server.port;
  options.swarm.credentials = Credentials(options, server);
  std::optional<CapacitySearch> search;
  if (options.find_capacity) {
    const auto most = static_cast<uint32_t>(std::min<size_t>(kMostPlayersToSearch, MostSockets()));
    scenario.stages = search
                          .emplace(options.players.value_or(most), options.swarm.joins_per_second,
                                   scenario.thresholds)
                          .stages();
  }
  const bool live = isatty(STDERR_FILENO) != 0;
  Results results = RunSwarm(
      scenario, options.swarm, search ? 1 : std::ceil(scenario.seconds() / kMostIntervals),
      [&](const Results& so_far) {
        Print(stderr, "{}{}{}", live ? "\r" : "", ProgressLine(so_far), live ? "\x1B[K" : "\n");
        return !search || search->Judge(so_far);
      });
  if (live) Print(stderr, "\r\x1B[K");
  results.server = (scheme.empty() ? "" : "ws://") + server.ToString();
  size_t judged = SIZE_MAX;
  if (search) {
    search->Judge(results);
    results.capacity = search->capacity();
    results.capacity_limit = search->limit();
    if (search->capacity() > 0) judged = search->held_intervals();
  }
  if (const auto why = WhyInvalid(results.Total(0, judged))) results.invalid_because = {*why};
  return results;
}

Results Merge(const std::vector<std::string>& paths) {
  Results results = ReadReport(paths[0]);
  for (const std::string& path : std::span(paths).subspan(1)) results.Merge(ReadReport(path));
  return results;
}

}  // namespace

void RunLoadTest(LoadOptions options) {
  const Scenario scenario = ChooseScenario(options);
  // So that a bad path does not cost the run.
  for (const std::string& path : {options.json, options.html}) {
    if (!path.empty()) CheckWritable(path);
  }
  const Results results = options.merge.empty() ? Measure(options, scenario) : Merge(options.merge);
  // A search goes on until something breaks, so that is no failure.
  std::vector<std::string> broken =
      results.capacity ? std::vector<std::string>() : scenario.thresholds.BrokenBy(results.Total());
  if (results.capacity == 0) broken = {"no load held: " + results.capacity_limit};
  Print("{}", Summary(results, broken));
  static_cast<void>(std::fflush(stdout));
  if (!options.json.empty()) WriteFile(options.json, ReportJson(results, broken));
  if (!options.html.empty()) WriteFile(options.html, ReportHtml(results, broken));
  // A starved generator breaks thresholds by itself, and a server that lets nobody in is no fault
  // of its.
  if (!results.invalid_because.empty() && (broken.empty() || results.Total().joined > 0))
    throw std::runtime_error("the run is invalid: " + results.invalid_because[0]);
  if (!broken.empty()) throw std::runtime_error(Format("{}: {}", results.server, broken[0]));
}

}  // namespace statecraft
