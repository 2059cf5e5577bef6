#include "client/app/session.h"
#include "shared/program/interrupt.h"
#include "shared/program/program.h"

namespace statecraft {
namespace {

int RunHeadless(const SessionOptions& options) {
  Session session(options);
  while (session.Poll(kStepDuration / 4)) continue;
  if (const std::optional<std::string> failure = session.Failure())
    throw std::runtime_error(*failure);
  return 0;
}

int Main(int argc, char** argv) {
  CLI::App app("Joins a Statecraft server.", "statecraft-client");
  SessionOptions options;
  app.add_option("HOST:PORT", options.server, "The server (default: 127.0.0.1:7350)");
  app.add_option("--name", options.name, "The player's name")->capture_default_str();
  app.add_option("--room", options.room, "The room to join or make (default: any free seat)");
  app.add_option("--seconds", options.seconds,
                 "Leave after this long (default: 2 s after the script)")
      ->check(Between(0, 1e7));
  app.add_option("--script", options.script, "Play the timed actions in this file")
      ->type_name("FILE");
  app.add_flag("--trace", options.trace, "Print each state that an entity enters, as JSON Lines");
  bool headless = false;
  app.add_flag("--headless", headless, "Open no window");
  app.add_option("--state-dir", options.state_folder,
                 "Where servers' keys are pinned (default: ~/.local/state/statecraft)")
      ->type_name("DIR");
  return RunProgram(app, argc, argv, [&] {
    CatchInterrupts();
    return RunHeadless(options);
  });
}

}  // namespace
}  // namespace statecraft

int main(int argc, char** argv) { return statecraft::Main(argc, argv); }
