#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/load/swarm.h"
#include "shared/program/secrets.h"

namespace statecraft {

/// What the command line asks of the load tester.
struct LoadOptions {
  std::string server;
  /// A name or a file.
  std::string scenario = "hold";
  std::optional<uint32_t> players;
  std::optional<double> seconds;
  bool find_capacity = false;
  /// The one role, unless the scenario's file has its own.
  BotRole role;
  std::string script;
  /// Each that is set overrides the file's.
  Thresholds thresholds;
  SwarmSettings swarm;
  CredentialOptions credentials;
  /// If there is a secret, each bot gets a token of its own.
  std::string token_secret_file;
  /// Off by default, as it takes time that the bots need for making load.
  bool predict = false;
  /// Reports to merge, in place of a run.
  std::vector<std::string> merge;
  std::string json;
  std::string html;
};

/// Runs or merges, and reports. Throws std::runtime_error for bad input and, after reporting, for a
/// run that is invalid or breaks a threshold.
void RunLoadTest(LoadOptions options);

}  // namespace statecraft
