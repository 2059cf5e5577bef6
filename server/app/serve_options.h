#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/app/commands.h"
#include "server/host/commons.h"
#include "server/host/log.h"
#include "shared/program/secrets.h"

namespace statecraft {

/// How to listen, whom to let in, and what to log.
struct ListenOptions {
  std::string bind;
  uint16_t port = kDefaultPort;
  std::string state_folder;
  std::string password_file;
  std::string token_secret_file;
  std::vector<std::string> trusted;
  uint32_t most_per_address = AdmissionSettings().most_per_address;
  LogFormat log_format = LogFormat::kText;
  LogLevel log_level = LogLevel::kInfo;

  /// Reads the secrets. Throws std::runtime_error.
  AdmissionSettings Admission() const;
};

struct ServeOptions {
  ListenOptions listen;
  /// But for its seed, identity and admission.
  HostSettings host;
  std::optional<uint64_t> seed;
};

void AddStateOption(CLI::App& app, std::string& state_folder);
void AddListenOptions(CLI::App& app, ListenOptions& options);
void AddServeOptions(CLI::App& app, ServeOptions& options);

int Serve(const GameChoice& choice, const Registry& registry, const ServeOptions& options);

}  // namespace statecraft
