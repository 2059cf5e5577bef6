// Whatever a client that has shaken hands can send.
#include "proto/connection.pb.h"
#include "shared/token/token.h"
#include "tests/fuzz/pieces.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

void Try(Bytes input) {
  static const std::shared_ptr<const Game> game = TestGame{
      .settings =
          "buttons = ['jump']\nroom_size = 2\nview_range = [9, 9]\ncommands = { a = {}, b = { "
          "takes = 'int', range = [0, 9] }, c.takes = ['x'] }",
      .kinds = {{"player", R"toml(
        hp = 9
        states.a.step = [
          { do = "move", speed = 4 },
          { do = "travel", map = "map", when = "command(a)" },
          { do = "become", kind = "player", when = "command(c x) or argument(b) > 4" },
          { do = "hit", damage = 1, reach = 3, who = "everyone", when = "pressed(jump)" },
          { do = "teleport", to = "click", when = "clicked" },
          { do = "dash", speed = 9, toward = "aim", when = "aiming" },
        ])toml"}}}.Load();
  static const std::string secret(32, 's');
  static const std::string token = MintToken({"ada", "den", 1e12}, secret);
  Pieces pieces(input);
  const uint8_t setup = pieces.Byte();
  Match match(game, {.host = {.admission = {.token_secret = setup % 8 == 0 ? secret : ""}}});
  std::deque<RawClient> clients;
  clients.emplace_back(match);
  for (int turns = 0; !pieces.done() && turns < 64; ++turns) {
    const uint8_t choice = pieces.Byte();
    RawClient& client = clients[choice / 16 % clients.size()];
    // It keeps fields that it does not know, so it can carry any message.
    wire::Path any;
    wire::Join join;
    switch (choice % 8) {
      case 0:
        join.set_token(pieces.Damage(token));
        client.Join(join.SerializeAsString() + std::string(pieces.Text()));
        break;
      case 1:
        client.SendReliably(pieces.Text());
        break;
      case 2:
        if (clients.size() < 3) clients.emplace_back(match);
        match.Readdress(client.links());
        break;
      case 3:
        match.Run(pieces.Byte() % 16);
        break;
      default:
        if (Parse(AsBytes(pieces.Text()), any))
          client.Send(static_cast<PacketType>(choice % 8), any);
    }
    match.Run(1);
  }
  match.shard().Stop(match.now());
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
