#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "server/access/admission.h"
#include "server/app/web_options.h"
#include "server/log/log.h"
#include "server/udp/workers.h"
#include "shared/program/program.h"
#include "shared/program/secrets.h"

namespace statecraft {

/// A UDP port with its threads, and with --web the TCP port of the same number.
struct Ports {
  void Start(const Workers::MakeTask& make) const {
    workers->Start(make, web ? &web->streams() : nullptr);
  }

  std::unique_ptr<WebPort> web;
  std::unique_ptr<Workers> workers;
};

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
  WebOptions web;

  bool everywhere() const { return bind.empty() || bind == "0.0.0.0" || bind == "::"; }
  /// Reads the secrets. Throws std::runtime_error.
  AdmissionSettings Admission() const;
  /// Binds them, for so many workers. `title` heads the web player. Throws std::runtime_error.
  Ports Open(const std::string& title, size_t workers, const AdmissionSettings& admission) const;
};

/// An option whose value is one of `names`, which are in the order of the enumeration.
template <typename Enum>
void AddChoice(CLI::App& app, const std::string& name, Enum& value,
               const std::vector<std::string>& names, const std::string& help) {
  const auto set = [&value, names](const std::string& text) {
    value = static_cast<Enum>(std::ranges::find(names, text) - names.begin());
  };
  app.add_option_function<std::string>(name, set, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(names[static_cast<size_t>(value)]);
}

void AddStateOption(CLI::App& app, std::string& state_folder);
void AddListenOptions(CLI::App& app, ListenOptions& options);

/// Says where a server is, and how to join it. Returns its address, as a client on this host gives
/// it.
std::string LogListening(const std::string& what, const ListenOptions& options, const Ports& ports,
                         const KeyPair& identity);

}  // namespace statecraft
