#include "server/app/serve.h"

#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>

#include <csignal>

#include "server/access/identity.h"
#include "server/app/process_setup.h"
#include "server/app/service.h"
#include "server/replay/replay_server.h"
#include "shared/base/format.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

constexpr std::chrono::seconds kPatienceForStopping{30};
constexpr std::chrono::seconds kPatienceForLog{2};

class Signals {
 public:
  Signals() {
    // Whoever reads the log may go away, or a file reach its limit, and the players should not
    // notice.
    for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  }

  /// The next signal, or 0 if none comes in that time.
  int Wait(Duration most) {
    if (!std::exchange(waiting_, true)) {
      set_.async_wait([this](const std::error_code& /*error*/, int signal) {
        waiting_ = false;
        caught_ = signal;
      });
    }
    io_.restart();
    io_.run_for(most);
    return std::exchange(caught_, 0);
  }

 private:
  asio::io_context io_;
  asio::signal_set set_{io_, SIGINT, SIGTERM, SIGHUP};
  bool waiting_ = false;
  int caught_ = 0;
};

}  // namespace

int Serve(const GameChoice& choice, const Registry& registry, const ServeOptions& options) {
  FitProcessToLimits();
  Signals signals;
  // It outlives the log, whose last lines may have nowhere to go.
  std::optional<ExitDeadline> deadline;
  const Logging logging(options.listen.log_format, options.listen.log_level);
  std::optional<Service> service;
  try {
    service.emplace(choice, registry, options);
  } catch (const GameError& error) {
    for (const std::string& line : error.lines) Print(stderr, "{}\n", line);
    return 1;
  }
  for (bool told = false; service->Tick();) {
    const int signal = signals.Wait(std::chrono::milliseconds(options.watch ? 100 : 250));
    if (signal == SIGHUP) service->Reload();
    if (signal == SIGINT || (signal == SIGTERM && std::exchange(told, true))) break;
    if (signal == SIGTERM) service->Drain();
  }
  deadline.emplace(kPatienceForStopping, 1);
  const int status = service->Stop() ? 0 : 1;
  service.reset();
  deadline.emplace(kPatienceForLog, status);
  return status;
}

int Replay(const std::filesystem::path& file, const ListenOptions& options) {
  Signals signals;
  std::optional<ExitDeadline> deadline;
  const Logging logging(options.log_format, options.log_level);
  Recording recording(file);
  const std::filesystem::path state = StateFolder(options.state_folder);
  ListenerState listener_state(LoadIdentity(state), options.Admission());
  listener_state.admission.set_bans(ReadBans(BanFile(state)));
  const Ports ports = options.Open("a recording", 1, options.Admission());
  ports.Start([&](uint8_t /*index*/, DatagramSink& sink) {
    return std::make_unique<ReplayServer>(listener_state, recording, sink);
  });
  Log(LogLevel::kInfo, "the recording has {seconds} s of the room '{room}'{ending}",
      {{"seconds", recording.last_step() / kStepsPerSecond},
       {"room", recording.room()},
       {"ending", EndingOf(recording.fault())}});
  LogListening("a recording", options, ports, listener_state.identity);
  while (signals.Wait(std::chrono::hours(1)) == 0) continue;
  deadline.emplace(kPatienceForLog, 0);
  return 0;
}

}  // namespace statecraft
