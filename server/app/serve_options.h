#pragma once

#include <optional>
#include <string>

#include "server/app/listen_options.h"
#include "server/host/host.h"

namespace statecraft {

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

void AddServeOptions(CLI::App& app, ServeOptions& options);

}  // namespace statecraft
