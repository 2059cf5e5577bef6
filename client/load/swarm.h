#pragma once

#include <functional>

#include "client/core/client.h"
#include "client/load/bot_socket.h"
#include "client/load/scenario.h"

namespace statecraft {

/// Where the bots go, and how they get there.
struct SwarmSettings {
  /// Numeric.
  std::string address;
  uint16_t port = 0;
  BotSocket::Transport transport = BotSocket::Transport::kUdp;
  /// Local addresses to take turns with; none for the system's choice.
  std::vector<std::string> sources;
  double joins_per_second = 1000;
  size_t threads = 1;
  uint64_t seed = 0;
  /// The credentials of the bot with a number. It is called from every thread.
  std::function<ClientOptions(uint32_t number)> credentials;
};

/// Runs a scenario to its end, until every bot has failed, or until the program is interrupted.
/// `progress` is called after each interval with the results so far, and ends the run by returning
/// false. Throws std::runtime_error.
Results RunSwarm(const Scenario& scenario, const SwarmSettings& settings, double interval_seconds,
                 const std::function<bool(const Results&)>& progress);

}  // namespace statecraft
