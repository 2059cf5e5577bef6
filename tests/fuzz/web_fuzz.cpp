// All that a stranger can send to the web port: a request's headers, and then a stream's bytes,
// which go through the frames to the protocol, while a player is in the game.
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "server/web/client_address.h"
#include "server/web/site.h"
#include "server/web/stream_lane.h"
#include "tests/fuzz/pieces.h"
#include "tests/support/raw_client.h"

namespace statecraft {
namespace {

// Hands a lane's messages to a match, and the answers back.
class Relay final : public WorkerTask, public DatagramSink {
 public:
  Relay(Match& match, Streams& streams, size_t worker)
      : lane(streams, worker, *this), match_(match) {}

  void Receive(std::span<uint8_t> datagram, const Route& route, Time /*now*/) override {
    if (datagram.size() > kLargestDatagram || route.stream == 0) std::abort();
    for (const std::vector<uint8_t>& answer :
         match_.Inject({datagram.begin(), datagram.end()}, route)) {
      std::ranges::copy(answer, buffer_.begin());
      lane.Send(route, answer.size());
    }
  }
  void Advance(Time /*now*/) override {}
  Time NextDue() const override { return Time::max(); }
  void Stop(Time /*now*/) override {}
  const Counters& counters() override { return counters_; }
  DatagramBuffer Buffer() override { return buffer_; }
  void Send(const Route& /*route*/, size_t /*size*/) override { std::abort(); }

  StreamLane lane;

 private:
  Match& match_;
  Counters counters_;
  std::array<uint8_t, kLargestDatagram> buffer_{};
};

Ip TryHeaders(Pieces& pieces) {
  static const std::vector proxies = {AddressRange::Parse("127.0.0.1"),
                                      AddressRange::Parse("10.0.0.0/8")};
  static const TempFolder folder;
  static const Site site(folder.Write("index.html", "page").parent_path());
  HttpRequest request{.path = pieces.Damage("/"), .peer = proxies[0].first};
  for (const auto& [name, sound] :
       {std::pair("x-forwarded-for", "203.0.113.5, [::1]:80, 10.0.0.1"),
        std::pair("origin", "http://localhost:5173"),
        std::pair("accept-encoding", "br, gzip;q=0.5"), std::pair("if-none-match", "W/\"1\"")}) {
    if (const uint8_t choice = pieces.Byte() % 3; choice > 0)
      request.headers[name] = choice == 1 ? pieces.Damage(sound) : std::string(pieces.Text());
  }
  if (site.Answer(request).status >= 500) std::abort();
  return ClientAddress(request, proxies);
}

void Try(Bytes input) {
  static Match match(TestGame().Load(), {.host = {.admission = {.most_per_address = 8}}});
  static TestClient& player = match.Join();
  static Streams streams(2, 4);
  static std::array<Relay, 2> relays{{{match, streams, 0}, {match, streams, 1}}};
  Pieces pieces(input);
  const Ip address = TryHeaders(pieces);
  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
  streams.Add({ends[0], std::string(pieces.Text()),
               std::shared_ptr<void>(nullptr, [end = ends[0]](void*) { close(end); })},
              address, {}, match.now());
  WebSocketCodec client(WebSocketCodec::Role::kClient);
  while (!pieces.done()) {
    const uint8_t choice = pieces.Byte();
    if (choice % 4 == 0) client.output() = pieces.Text();
    if (choice % 4 == 1) client.Write(AsBytes(pieces.Text()));
    if (choice % 4 == 2) client.Write(Hello(choice, "", 1));
    if (choice % 4 == 3) client.Write(player.last_sent);
    const std::string bytes = pieces.Damage(std::exchange(client.output(), {}));
    send(ends[1], bytes.data(), bytes.size(), MSG_NOSIGNAL);
    for (Relay& relay : relays) {
      relay.lane.Drain(relay, match.now());
      relay.lane.Flush();
    }
  }
  close(ends[1]);
  streams.CloseIdle(Time::max());
  match.Run(1);
  if (streams.size() != 0 || player->ending() || match.occupancy().players != 1) std::abort();
}

}  // namespace
}  // namespace statecraft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  statecraft::Try({data, size});
  return 0;
}
