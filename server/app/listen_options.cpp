#include "server/app/listen_options.h"

#include "shared/program/program.h"

namespace statecraft {

AdmissionSettings ListenOptions::Admission() const {
  AdmissionSettings settings{ReadSecret(password_file, "STATECRAFT_PASSWORD"),
                             ReadTokenSecret(token_secret_file), most_per_address};
  for (const std::string& range : trusted) settings.trusted.push_back(AddressRange::Parse(range));
  return settings;
}

Ports ListenOptions::Open(const std::string& title, size_t workers,
                          const AdmissionSettings& admission) const {
  // A number that the kernel picks for UDP may be taken for TCP.
  for (int tries_left = port == 0 && web.on ? 20 : 1;;) {
    auto udp = std::make_unique<Workers>(workers, bind, port);
    try {
      return {web.Open({.address = bind, .port = udp->port(), .title = title, .workers = workers},
                       admission),
              std::move(udp)};
    } catch (const CannotListen&) {
      if (--tries_left == 0) throw;
    }
  }
}

std::string LogListening(const std::string& what, const ListenOptions& options, const Ports& ports,
                         const KeyPair& identity) {
  const uint16_t port = ports.workers->port();
  std::string address =
      HostPort{options.everywhere() ? "127.0.0.1" : options.bind, port}.ToString();
  Log(LogLevel::kInfo, "hosting {game} on UDP port {port} of {bind}",
      {{"game", what},
       {"port", port},
       {"bind", options.everywhere() ? "every interface" : options.bind}});
  Log(LogLevel::kInfo, "server key: {key}", {{"key", ToHex(identity.published)}});
  Log(LogLevel::kInfo, "connect with:   statecraft-client {address}   (./dev play)",
      {{"address", address}});
  if (ports.web) options.web.LogLinks(*ports.web, options.everywhere() ? "" : options.bind);
  return address;
}

void AddStateOption(CLI::App& app, std::string& state_folder) {
  app.add_option("--state-dir", state_folder,
                 "Holds the key, bans and saves (default: ~/.local/state/statecraft)")
      ->type_name("DIR");
}

void AddListenOptions(CLI::App& app, ListenOptions& options) {
  app.add_option("--bind", options.bind, "The address to listen on (default: all)")
      ->type_name("ADDR");
  app.add_option("--port", options.port, "The UDP port; 0 picks a free one")
      ->check(Between(0, UINT16_MAX))
      ->capture_default_str();
  AddStateOption(app, options.state_folder);
  AddChoice(app, "--log-format", options.log_format, {"text", "json"}, "How to write the log");
  AddChoice(app, "--log-level", options.log_level, {"info", "warning", "error"},
            "The least to log");

  app.option_defaults()->group("Admission");
  app.add_option("--password-file", options.password_file,
                 "Holds a password to ask for (default: $STATECRAFT_PASSWORD)")
      ->type_name("FILE");
  AddTokenSecretOption(app, options.token_secret_file);
  app.add_option("--max-per-address", options.most_per_address,
                 "The most connections from one address")
      ->check(Between(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--trust", options.trusted,
                 "Addresses with no limits of their own, beside loopback")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("CIDR,...");
  AddWebOptions(app, options.web);
}

}  // namespace statecraft
