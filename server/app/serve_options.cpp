#include "server/app/serve_options.h"

#include <algorithm>

#include "shared/program/program.h"
#include "shared/program/resources.h"

namespace statecraft {

void AddServeOptions(CLI::App& app, ServeOptions& options) {
  HostSettings& host = options.host;
  host.cores = Resources().Cores();
  host.workers = std::min(host.cores, HostSettings::kMostWorkers);
  app.add_option("--threads", host.workers,
                 "Worker threads (default: one for each core that it may use)")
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
  AddChoice(app, "--debug-overlay", host.debug_overlay, {"nobody", "trusted", "anyone"},
            "Who may see hitboxes and senses; trusted is loopback and --trust");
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
