// Datagrams from somebody who has no keys, while a player is in the game.
#include <cstdlib>

#include "proto/connection.pb.h"
#include "tests/fuzz/pieces.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

void Try(Bytes input) {
  static Match match(TestGame().Load(), {.host = {.admission = {.most_per_address = 8}}});
  static TestClient& player = match.Join();
  std::string cookie;
  for (Pieces pieces(input); !pieces.done();) {
    const uint8_t choice = pieces.Byte();
    const std::string bytes =
        choice % 3 == 0   ? std::string(pieces.Text())
        : choice % 3 == 1 ? pieces.Damage(std::string(AsText(Hello(1, cookie, choice / 32))))
                          : pieces.Damage(std::string(AsText(player.last_sent)));
    const Route stranger{.remote = {static_cast<uint8_t>(choice / 64)}, .port = 60'000};
    for (const std::vector<uint8_t>& answer :
         match.Inject({bytes.begin(), bytes.end()}, stranger)) {
      wire::Challenge challenge;
      if (answer[0] != static_cast<uint8_t>(PacketType::kChallenge)) continue;
      if (answer.size() > bytes.size() || !Parse(Bytes(answer).subspan(1), challenge)) std::abort();
      cookie = challenge.cookie();
    }
  }
  match.Run(1);
  if (player->ending() || match.occupancy().players != 1) std::abort();
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
