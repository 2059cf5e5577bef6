#include "server/app/serve_options.h"

#include <algorithm>

#include "shared/program/program.h"
#include "shared/program/secrets.h"

namespace statecraft {
namespace {

// An option whose value is one of `names`, which are in the order of the enumeration.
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

}  // namespace

AdmissionSettings ListenOptions::Admission() const {
  AdmissionSettings settings{ReadSecret(password_file, "STATECRAFT_PASSWORD"),
                             ReadTokenSecret(token_secret_file), most_per_address};
  for (const std::string& range : trusted) settings.trusted.push_back(AddressRange::Parse(range));
  return settings;
}

std::string LogListening(const std::string& what, const ListenOptions& options, uint16_t port,
                         const KeyPair& identity) {
  std::string address =
      HostPort{options.everywhere() ? "127.0.0.1" : options.bind, port}.ToString();
  Log(LogLevel::kInfo, "hosting {game} on UDP port {port} of {bind}",
      {{"game", what},
       {"port", port},
       {"bind", options.everywhere() ? "every interface" : options.bind}});
  Log(LogLevel::kInfo, "server key: {key}", {{"key", ToHex(identity.published)}});
  Log(LogLevel::kInfo, "connect with:   statecraft-client {address}   (./dev play)",
      {{"address", address}});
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
  app.option_defaults()->group("Options");
}

void AddServeOptions(CLI::App& app, ServeOptions& options) {
  HostSettings& host = options.host;
  host.workers = std::min(UsableCores(), HostSettings::kMostWorkers);
  app.add_option("--threads", host.workers, "Worker threads (default: one for each core)")
      ->check(Between(1, HostSettings::kMostWorkers));
  app.add_option("--seed", options.seed, "Seeds the rooms (default: random)");
  AddListenOptions(app, options.listen);

  app.option_defaults()->group("Limits");
  app.add_option("--max-players", host.most_players, "The most players in all rooms together")
      ->check(Between(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--max-rooms", host.most_rooms, "The most rooms")
      ->check(Between(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--grace", host.grace_seconds, "How long a silent player's seat is kept")
      ->check(Between(5, 3600))
      ->type_name("SECONDS")
      ->capture_default_str();
  app.add_option("--client-rate", host.client_bytes_per_second,
                 "The most that a client's snapshots take in a second")
      ->check(Between(Pacer::kSlowest, 1e6))
      ->type_name("BYTES")
      ->capture_default_str();

  app.option_defaults()->group("Operating");
  app.add_flag("--watch", options.watch, "Reload the game when its files change, as SIGHUP does");
  app.add_option("--record", options.record_folder, "Record each room to a file here")
      ->type_name("DIR");
  app.add_option("--drain-seconds", options.drain_seconds,
                 "How long SIGTERM lets the players go on")
      ->check(Between(0, 86'400))
      ->capture_default_str();
  app.add_option("--admin-port", options.admin_port,
                 "The dashboard's TCP port (default: the game's plus one)")
      ->check(Between(0, UINT16_MAX));
  app.add_option("--admin-bind", options.admin_bind, "Its address; any but loopback needs a token")
      ->type_name("ADDR")
      ->capture_default_str();
  app.add_option("--admin-token-file", options.admin_token_file,
                 "Holds that token (default: $STATECRAFT_ADMIN_TOKEN)")
      ->type_name("FILE");
  app.add_flag("--no-admin", options.no_admin, "Open no admin port");
  app.add_option("--redis", options.redis, "Be one of the fleet that meets there")
      ->type_name("URL");
  app.add_option("--public-address", options.public_address,
                 "Where the fleet sends players to reach this server")
      ->type_name("HOST[:PORT]");
  app.option_defaults()->group("Options");
}

}  // namespace statecraft
