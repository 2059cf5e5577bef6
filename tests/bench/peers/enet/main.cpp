#include <cstdio>
#include <vector>

#include "net.h"

namespace {
int number(const std::string& text, int most) {
  char* end = nullptr;
  const long value = std::strtol(text.c_str(), &end, 10);
  if (*end || value < 1 || value > most)
    throw std::runtime_error(text + " is not from 1 to " + std::to_string(most));
  return value;
}
}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const bool bots = args.size() == 3 && args[0] == "bots";
  const bool server = args.size() == 4 && (args[0] == "rooms" || args[0] == "crowd");
  if (!bots && !server)
    throw std::runtime_error("usage: rooms|crowd PORT PLAYERS MAP, or bots PORT PLAYERS");
  const int port = number(args[1], 65535), players = number(args[2], ENET_PROTOCOL_MAXIMUM_PEER_ID);
  if (enet_initialize() != 0) throw std::runtime_error("cannot start ENet");
  std::signal(SIGINT, [](int) { interrupted = 1; });
  if (bots)
    runBots(port, players);
  else
    runServer(args[3], args[0] == "crowd", port, players);
  enet_deinitialize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "enet-peer: %s\n", error.what());
  return 1;
}
