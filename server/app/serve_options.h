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

  bool everywhere() const { return bind.empty() || bind == "0.0.0.0" || bind == "::"; }
  /// Reads the secrets. Throws std::runtime_error.
  AdmissionSettings Admission() const;
};

struct ServeOptions {
  ListenOptions listen;
  /// But for its seed, identity and admission.
  HostSettings host;
  std::optional<uint64_t> seed;
  bool watch = false;
  std::string record_folder;
  uint32_t drain_seconds = 8;
  bool no_admin = false;
  std::string admin_bind = "127.0.0.1";
  std::optional<uint16_t> admin_port;
  std::string admin_token_file;
  std::string redis;
  std::string public_address;
};

void AddStateOption(CLI::App& app, std::string& state_folder);
void AddListenOptions(CLI::App& app, ListenOptions& options);
void AddServeOptions(CLI::App& app, ServeOptions& options);

/// Says where a server is, and how to join it. Returns its address, as a client on this host gives
/// it.
std::string LogListening(const std::string& what, const ListenOptions& options, uint16_t port,
                         const KeyPair& identity);

int Replay(const std::filesystem::path& file, const ListenOptions& options);
int VerifyReplay(const std::filesystem::path& file, const Registry& registry);
int Serve(const GameChoice& choice, const Registry& registry, const ServeOptions& options);

}  // namespace statecraft
