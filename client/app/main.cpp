
#include "client/viewer/viewer.h"
#include "shared/base/format.h"
#include "shared/program/interrupt.h"
#include "shared/program/link_options.h"
#include "shared/program/secrets.h"

namespace statecraft {
namespace {

int RunHeadless(const SessionOptions& options) {
  Session session(options);
  Bulletin& bulletin = session.client().bulletin();
  while (session.Poll(kStepDuration / 4) && !Interrupted()) {
    while (const std::optional<ChatLine> line = bulletin.TakeChat()) PrintChat(*line);
    while (const std::optional<ScriptMessage> message = bulletin.TakeMessage())
      Print(stderr, "message '{}': {}\n", message->name, ToJson(message->value));
    while (const std::optional<CommandAnswer> answer = bulletin.TakeAnswer()) {
      if (!answer->refusal.empty())
        Print(stderr, "'{}' was refused: {}\n", answer->command, answer->refusal);
    }
  }
  for (const ListedRoom& room : bulletin.rooms().value_or(std::vector<ListedRoom>()))
    Print("{}\t{}/{}\t{}\t{}\n", room.name, room.players, room.seats,
          room.locked ? "locked" : "open", room.state);
  if (const std::optional<std::string> failure = session.Failure())
    throw std::runtime_error(*failure);
  return 0;
}

int Main(int argc, char** argv) {
  CLI::App app("Joins a Statecraft server.", "statecraft-client");
  app.footer(R"(Examples:
  statecraft-client                             join a server on this machine
  statecraft-client example.org:7350 --name Ada --room friends
  statecraft-client --latency 150 --loss 5%     feel a bad connection
  statecraft-client --headless --script moves.txt --trace)");
  SessionOptions options;
  app.add_option("SERVER", options.server, "Its HOST:PORT (default: 127.0.0.1:7350)");
  app.add_option("--name", options.client.name, "The player's name")->capture_default_str();
  app.add_option("--room", options.client.room,
                 "The room to join or make (default: any free seat)");
  app.add_flag("--private", options.client.make_private,
               "Make a room that only its invite code opens");
  app.add_option("--invite", options.client.invite, "Join the private room with this code")
      ->type_name("CODE");
  app.add_flag("--list", options.client.lists_rooms, "Print the server's rooms, and leave");
  CredentialOptions credentials;
  AddCredentialOptions(app, credentials);
  std::string token_file;
  app.add_option("--token-file", token_file,
                 "Holds a token from the game's backend (default: $STATECRAFT_TOKEN)")
      ->type_name("FILE");
  app.add_option("--seconds", options.seconds,
                 "Leave after this long (default: 2 s after the script)")
      ->check(Between(0, 1e7));
  app.add_option("--script", options.script, "Play the timed actions in this file")
      ->type_name("FILE");
  app.add_flag("--trace", options.trace, "Print each state that an entity enters, as JSON Lines");
  app.add_flag("!--no-predict", options.client.predicts,
               "Draw the own character only as the server has it");
  app.add_flag("--spectate", options.client.spectate, "Watch, with no character");
  ViewerOptions viewer;
  app.add_flag("--headless", viewer.hidden, "Open no window");
  app.add_flag("--debug", viewer.debugging, "Start with the debug overlay on");
  app.add_option("--screenshot", viewer.screenshot, "Save a picture on leaving")
      ->type_name("FILE.png");
  AddLinkOptions(app, options.client.faults);
  app.add_option(
         "--state-dir", options.state_folder,
         "Holds the player's key and servers' pinned keys (default: the system's usual place)")
      ->type_name("DIR");
  return RunProgram(app, argc, argv, [&] {
    CatchInterrupts();
    options.client.password = credentials.Password();
    options.client.token = ReadSecret(token_file, "STATECRAFT_TOKEN");
    options.client.server_key = credentials.server_key;
    if (options.client.lists_rooms || (viewer.hidden && viewer.screenshot.empty()))
      return RunHeadless(options);
    RunViewer(options, viewer);
    return 0;
  });
}

}  // namespace
}  // namespace statecraft

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options can throw
int main(int argc, char** argv) { return statecraft::Main(argc, argv); }
