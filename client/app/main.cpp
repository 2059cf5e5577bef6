#include "client/viewer/viewer.h"
#include "shared/program/interrupt.h"
#include "shared/program/link_options.h"

namespace statecraft {
namespace {

int RunHeadless(const SessionOptions& options) {
  Session session(options);
  while (session.Poll(kStepDuration / 4) && !Interrupted()) continue;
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
  app.add_flag("--spectate", options.spectate, "Watch, with no character");
  ViewerOptions viewer;
  app.add_flag("--headless", viewer.hidden, "Open no window");
  app.add_flag("--debug", viewer.debugging, "Start with the debug overlay on");
  app.add_option("--screenshot", viewer.screenshot, "Save a picture on leaving")
      ->type_name("FILE.png");
  AddLinkOptions(app, options.faults);
  app.add_option("--state-dir", options.state_folder,
                 "Where servers' keys are pinned (default: ~/.local/state/statecraft)")
      ->type_name("DIR");
  return RunProgram(app, argc, argv, [&] {
    CatchInterrupts();
    if (viewer.hidden && viewer.screenshot.empty()) return RunHeadless(options);
    RunViewer(options, viewer);
    return 0;
  });
}

}  // namespace
}  // namespace statecraft

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options can throw
int main(int argc, char** argv) { return statecraft::Main(argc, argv); }
