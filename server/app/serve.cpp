#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>
#include <malloc.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "server/app/commands.h"
#include "server/host/identity.h"
#include "server/host/server.h"
#include "shared/base/files.h"

namespace statecraft {
namespace {

// On a thread of its own, and dropping lines when it is behind, so a slow terminal stalls no step.
void StartLogging() {
  spdlog::init_thread_pool(1024, 1);
  spdlog::set_default_logger(
      spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>("server"));
  spdlog::set_pattern("%Y-%m-%d %T %^%l%$: %v");
}

void LogTotals(const Counters& counters) {
  std::string drops;
  for (size_t i = 0; i < kDropNames.size(); ++i) {
    if (counters.drops[i] > 0) drops += fmt::format(", {} {}", counters.drops[i], kDropNames[i]);
  }
  spdlog::info("stopped; joins: {}; datagrams dropped: {}{}", counters.joins, counters.dropped(),
               drops);
}

}  // namespace

int Serve(const std::shared_ptr<const Game>& game, const ServeOptions& options) {
  asio::io_context io;
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([](const std::error_code& /*error*/, int /*signal*/) {});
  // Whoever reads the log may go away, and the players should not notice.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  StartLogging();

  const HostSettings settings{.workers = options.threads,
                              .most_players = options.most_players,
                              .seed = options.seed ? *options.seed : RandomWord(),
                              .identity = LoadIdentity(StateFolder(options.state_folder))};
  Server server(game, settings, options.bind, options.port);
  // Reading a large map leaves megabytes free in a heap that the workers do not use.
  malloc_trim(0);
  const bool everywhere = options.bind.empty() || options.bind == "0.0.0.0" || options.bind == "::";
  const std::string address =
      HostPort{everywhere ? "127.0.0.1" : options.bind, server.port()}.ToString();
  spdlog::info("hosting {} on UDP port {} of {}; threads: {}; seed: {}", game->name, server.port(),
               everywhere ? "every interface" : options.bind, settings.workers, settings.seed);
  spdlog::info("server key: {}", ToHex(settings.identity.published));
  spdlog::info("connect with:   ./dev play {}   (statecraft-client)", address);
  spdlog::info("load test with: ./dev load {} --players 100   (statecraft-load)", address);
  io.run();
  LogTotals(server.Stop());
  spdlog::default_logger()->flush();
  return 0;
}

}  // namespace statecraft
