#pragma once

#include <string>
#include <vector>

#include "server/access/admission.h"
#include "server/log/log.h"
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

  bool everywhere() const { return bind.empty() || bind == "0.0.0.0" || bind == "::"; }
  /// Reads the secrets. Throws std::runtime_error.
  AdmissionSettings Admission() const;
};

void AddStateOption(CLI::App& app, std::string& state_folder);
void AddListenOptions(CLI::App& app, ListenOptions& options);

/// Says where a server is, and how to join it. Returns its address, as a client on this host gives
/// it.
std::string LogListening(const std::string& what, const ListenOptions& options, uint16_t port,
                         const KeyPair& identity);

}  // namespace statecraft
