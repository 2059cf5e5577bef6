#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>
#include <fmt/format.h>
#include <malloc.h>

#include <csignal>

#include "server/app/file_watch.h"
#include "server/app/serve_options.h"
#include "server/host/identity.h"
#include "server/host/shard.h"
#include "server/host/sqlite_saves.h"
#include "server/host/workers.h"
#include "shared/base/files.h"

namespace statecraft {
namespace {

void LogTotals(const Counters& counters) {
  std::string drops;
  for (size_t i = 0; i < kDropNames.size(); ++i) {
    if (counters.drops[i] > 0) drops += fmt::format(", {} {}", counters.drops[i], kDropNames[i]);
  }
  Log(LogLevel::kInfo, "stopped; joins: {joins}; datagrams dropped: {dropped}{reasons}",
      {{"joins", counters.joins}, {"dropped", counters.dropped()}, {"reasons", drops}});
}

}  // namespace

int Serve(const GameChoice& choice, const Registry& registry, const ServeOptions& options) {
  const std::shared_ptr<const Game> game = OpenGame(choice, registry);
  if (!game) return 1;
  asio::io_context io;
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([](const std::error_code& /*error*/, int /*signal*/) {});
  // Whoever reads the log may go away, and the players should not notice.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const ListenOptions& listen = options.listen;
  const Logging logging(listen.log_format, listen.log_level);

  const std::filesystem::path state = StateFolder(listen.state_folder);
  HostSettings settings = options.host;
  settings.seed = options.seed ? *options.seed : RandomWord();
  settings.admission = listen.Admission();
  settings.identity = LoadIdentity(state);
  Commons commons(std::make_shared<const Edition>(game), settings);
  if (game->saves) commons.set_saves(OpenSqliteSaves(SaveFile(state), game->name));
  FileWatch bans;
  bans.Add(BanFile(state));
  commons.SetBans(ReadBans(BanFile(state)));
  Workers workers(commons.reception, listen.bind, listen.port);
  workers.Start([&](uint8_t index, DatagramSink& sink) {
    return std::make_unique<Shard>(commons, index, sink, Clock::now);
  });
  // Reading a large map leaves megabytes free in a heap that the workers do not use.
  malloc_trim(0);

  const bool everywhere = listen.bind.empty() || listen.bind == "0.0.0.0" || listen.bind == "::";
  const std::string address =
      HostPort{everywhere ? "127.0.0.1" : listen.bind, workers.port()}.ToString();
  Log(LogLevel::kInfo,
      "hosting {game} on UDP port {port} of {bind}; threads: {threads}; seed: {seed}",
      {{"game", game->name},
       {"port", workers.port()},
       {"bind", everywhere ? "every interface" : listen.bind},
       {"threads", settings.workers},
       {"seed", settings.seed}});
  Log(LogLevel::kInfo, "server key: {key}", {{"key", ToHex(settings.identity.published)}});
  Log(LogLevel::kInfo, "connect with:   ./dev play {address}   (statecraft-client)",
      {{"address", address}});
  Log(LogLevel::kInfo, "load test with: ./dev load {address} --players 100   (statecraft-load)",
      {{"address", address}});

  while (io.run_for(std::chrono::milliseconds(250)) == 0) {
    try {
      if (bans.Changed()) commons.SetBans(ReadBans(BanFile(state)));
    } catch (const std::runtime_error& error) {
      Log(LogLevel::kError, "the bans stay as they were: {error}", {{"error", error.what()}});
    }
  }
  LogTotals(workers.Stop());
  return 0;
}

}  // namespace statecraft
