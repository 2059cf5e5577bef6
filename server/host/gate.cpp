#include "server/host/gate.h"

#include <fmt/core.h>

#include "proto/connection.pb.h"

namespace statecraft {
namespace {

constexpr std::chrono::seconds kCookiePeriod{15};
constexpr size_t kCookieBytes = 16;

}  // namespace

void Gate::OnHello(Bytes datagram, const Route& route, Time now) {
  wire::Hello hello;
  if (datagram.size() < kSmallestHello || !Parse(datagram.subspan(kAddressedBytes), hello) ||
      (hello.version() == kProtocolVersion && hello.noise().size() != sizeof(Key))) {
    return counters_.Count(Drop::kMalformed);
  }
  wire::Challenge challenge;
  challenge.set_version(kProtocolVersion);
  challenge.set_hello_id(ReadId(datagram));
  if (hello.version() == kProtocolVersion) {
    const int64_t period = now.time_since_epoch() / kCookiePeriod;
    challenge.set_cookie(Cookie(route, hello.noise(), period));
    const Bytes offered = AsBytes(hello.cookie());
    if (!offered.empty() &&
        (SameSecret(offered, AsBytes(challenge.cookie())) ||
         SameSecret(offered, AsBytes(Cookie(route, hello.noise(), period - 1))))) {
      return Enqueue(hello.noise(), route);
    }
  }
  Send(PacketType::kChallenge, challenge.SerializeAsString(), route);
}

std::string Gate::Cookie(const Route& route, std::string_view noise, int64_t period) const {
  const std::string facts =
      fmt::format("{}{}{} {}", AsText(route.remote), noise, route.port, period);
  return std::string(
      AsText(Authenticate(commons_.cookie_key, AsBytes(facts))).substr(0, kCookieBytes));
}

void Gate::Enqueue(const std::string& noise, const Route& route) {
  if (const auto known = greeted_.find(noise); known != greeted_.end()) {
    const Peer* peer = known->second;
    if (peer == nullptr) return;
    if (peer->connection.route() != route) return counters_.Count(Drop::kWrongAddress);
    return Send(PacketType::kWelcome, peer->welcome, route);
  }
  if (greeted_.size() >= kMostGreeted || greeted_from_[route.remote] >= kMostGreetedPerAddress)
    return counters_.Count(Drop::kTooManyHandshakes);
  ++greeted_from_[route.remote];
  greeted_[noise] = nullptr;
  queue_.Push({noise, route});
}

Peer* Gate::GreetNext(Time now) {
  const auto [noise, route] = std::move(queue_.front());
  queue_.Pop();
  wire::Welcome welcome;
  welcome.set_connection_id(peers_.NextId());
  std::optional<NoiseReply> reply =
      NoiseRespond(kNoisePrologue, commons_.settings.identity, KeyPair::Generate(), noise,
                   welcome.SerializeAsString());
  if (!reply) {
    Release(noise, route.remote);
    counters_.Count(Drop::kMalformed);
    return nullptr;
  }
  Peer& peer =
      peers_.Add(std::make_unique<Peer>(Connection::ToClient(reply->handshake, route, now)));
  peer.deadline = now + kSilenceLimit;
  peer.hello = noise;
  peer.welcome = std::move(reply->message);
  greeted_[noise] = &peer;
  Send(PacketType::kWelcome, peer.welcome, route);
  return &peer;
}

void Gate::Forget(Peer& peer) {
  Release(std::exchange(peer.hello, {}), peer.connection.route().remote);
  std::string().swap(peer.welcome);
}

void Gate::Release(const std::string& noise, const Ip& remote) {
  if (greeted_.erase(noise) != 0 && --greeted_from_[remote] == 0) greeted_from_.erase(remote);
}

void Gate::Send(PacketType type, std::string_view body, const Route& route) {
  sink_.Send(route, WriteClear(type, std::nullopt, body, sink_.Buffer()));
}

}  // namespace statecraft
