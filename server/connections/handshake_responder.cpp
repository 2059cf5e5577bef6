#include "server/connections/handshake_responder.h"

#include <utility>

#include "proto/connection.pb.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr std::chrono::seconds kCookiePeriod{15};
// With the rest of a challenge, this stays within the smallest hello.
constexpr size_t kLongestRefusal = 110;

// Cuts between characters.
std::string Shortened(std::string words) {
  size_t size = std::min(words.size(), kLongestRefusal);
  while (size < words.size() && (words[size] & 0xC0) == 0x80) --size;
  words.resize(size);
  return words;
}

}  // namespace

void HandshakeResponder::OnHello(Bytes datagram, const Route& route, Time now) {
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
    const std::string cookie = Cookie(route, hello.noise(), period);
    const Bytes offered = AsBytes(hello.cookie());
    if (offered.empty() ||
        !(SameSecret(offered, AsBytes(cookie)) ||
          SameSecret(offered, AsBytes(Cookie(route, hello.noise(), period - 1))))) {
      challenge.set_cookie(cookie);
    } else if (const Verdict verdict = Enqueue(hello.noise(), route, now); !verdict) {
      counters_.Count(verdict.error().why);
      challenge.set_refusal(Shortened(verdict.error().words));
    } else {
      return;
    }
  }
  Send(PacketType::kChallenge, challenge.SerializeAsString(), route);
}

std::string HandshakeResponder::Cookie(const Route& route, std::string_view noise,
                                       int64_t period) const {
  const std::string facts = Format("{}{}{} {}", AsText(route.remote), noise, route.port, period);
  return std::string(AsText(AuthenticateQuickly(listener_state_.cookie_key, AsBytes(facts))));
}

Verdict HandshakeResponder::Enqueue(const std::string& noise, const Route& route, Time now) {
  if (const auto known = greeted_.find(noise); known != greeted_.end()) {
    // The address may be a new one. Only the client can use the answer, and its first packet is
    // then followed like any other change of address.
    if (const ClientConnection* connection = known->second)
      Send(PacketType::kWelcome, std::get<ClientConnection::Greeted>(connection->state).welcome,
           route);
    return {};
  }
  if (Verdict verdict = listener_state_.admission.bans()->Check(route.remote); !verdict)
    return verdict;
  using Excess = AddressBook::Excess;
  AddressBook& addresses = listener_state_.admission.addresses();
  auto entry = queue_.size() < kMostWaiting ? addresses.Connect(route.remote, now)
                                            : std::unexpected(Excess::kHandshakes);
  if (entry) {
    greeted_[noise] = nullptr;
    queue_.Push({noise, route, std::move(*entry)});
  } else if (entry.error() == Excess::kHandshakes) {
    counters_.Count(Drop::kTooManyHandshakes);
  } else {
    return Deny(Denial::kTooManyConnections, Format("this address has its limit of {} connections",
                                                    addresses.most_connections()));
  }
  return {};
}

ClientConnection* HandshakeResponder::GreetNext(Time now) {
  auto [noise, route, lease] = std::move(queue_.front());
  queue_.Pop();
  wire::Welcome welcome;
  welcome.set_connection_id(ids_.NextId());
  std::optional<NoiseReply> reply =
      NoiseRespond(kNoisePrologue, listener_state_.identity, KeyPair::Generate(), noise,
                   welcome.SerializeAsString());
  if (!reply) {
    greeted_.erase(noise);
    counters_.Count(Drop::kMalformed);
    return nullptr;
  }
  Send(PacketType::kWelcome, reply->message, route);
  ClientConnection& connection = ids_.Add(std::make_unique<ClientConnection>(
      Connection::ToClient(reply->handshake, route, now),
      ClientConnection::Greeted{now + kSilenceLimit, noise, std::move(reply->message)}));
  connection.handshake_hash = reply->handshake.hash;
  connection.lease = std::move(lease);
  return greeted_[noise] = &connection;
}

void HandshakeResponder::Send(PacketType type, std::string_view body, const Route& route) {
  sink_.Send(route, WriteClear(type, std::nullopt, body, sink_.Buffer()));
}

}  // namespace statecraft
