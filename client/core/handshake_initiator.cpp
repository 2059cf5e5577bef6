#include "client/core/handshake_initiator.h"

#include "proto/connection.pb.h"
#include "shared/base/text.h"

namespace statecraft {

Duration HandshakeInitiator::Update(Time now, DatagramSink& sink) {
  constexpr std::chrono::milliseconds kHelloPeriod{100};
  if (!began_ || now - sent_at_ >= kHelloPeriod) SendHello(now, sink);
  if (!began_) began_ = now;
  return now - *began_;
}

void HandshakeInitiator::SendHello(Time now, DatagramSink& sink) {
  wire::Hello hello;
  hello.set_version(kProtocolVersion);
  hello.set_noise(noise_.message());
  hello.set_cookie(cookie_);
  hello.mutable_padding()->resize(kSmallestHello - hello.ByteSizeLong());
  sink.Send(route_, WriteClear(PacketType::kHello, id_, hello.SerializeAsString(), sink.Buffer()));
  sent_at_ = now;
}

HandshakeInitiator::Outcome HandshakeInitiator::Receive(Bytes datagram, Time now,
                                                        DatagramSink& sink) {
  constexpr size_t kLongestCookie = 64;
  const auto type = static_cast<PacketType>(datagram[0]);
  const Bytes body = datagram.subspan(1);
  if (type == PacketType::kWelcome) {
    const std::optional<Handshake> handshake = noise_.Finish(AsText(body));
    wire::Welcome welcome;
    if (!handshake || !Parse(AsBytes(handshake->payload), welcome)) return {};
    return Welcomed{*handshake, welcome.connection_id()};
  }
  wire::Challenge challenge;
  if (type != PacketType::kChallenge || !Parse(body, challenge) || challenge.hello_id() != id_)
    return {};
  if (challenge.version() != kProtocolVersion) return WrongVersion{challenge.version()};
  if (!challenge.refusal().empty()) return Refused{Printable(challenge.refusal())};
  if (challenge.cookie() != cookie_ && challenge.cookie().size() <= kLongestCookie) {
    cookie_ = challenge.cookie();
    SendHello(now, sink);
  }
  return {};
}

}  // namespace statecraft
