#include "tests/support/raw_client.h"

#include "client/core/handshake_initiator.h"
#include "proto/connection.pb.h"
#include "shared/transport/player_key.h"

namespace statecraft {

RawClient::RawClient(Match& match) : match_(match), links_(match.Connect()) {
  links_.paused = true;
  HandshakeInitiator handshake({});
  while (!connection_) {
    handshake.Update(match.now(), links_);
    match.Run(1);
    while (const auto datagram = links_.down.Receive(match.now())) {
      const HandshakeInitiator::Outcome outcome = handshake.Receive(*datagram, match.now(), links_);
      if (const auto* welcome = std::get_if<HandshakeInitiator::Welcomed>(&outcome)) {
        handshake_hash_ = welcome->handshake.hash;
        connection_ =
            Connection::ToServer(welcome->handshake, welcome->connection_id, {}, match.now());
      }
    }
  }
  links_.down.faults().loss = 1;
}

void RawClient::Join(std::string_view more) {
  wire::ClientMessage message;
  static_cast<void>(Parse(AsBytes(more), *message.mutable_join()));
  const Proof proof = ProvePlayer(handshake_hash_, handshake_hash_);
  if (message.join().key().empty()) message.mutable_join()->set_key(proof.key);
  if (message.join().signature().empty()) message.mutable_join()->set_signature(proof.signature);
  SendReliably(message.SerializeAsString());
}

void RawClient::SendReliably(std::string_view message) {
  if (!message.empty()) connection_->SendReliably(std::make_shared<const std::string>(message));
  connection_->Flush(match_.now(), links_);
}

std::vector<uint8_t> Hello(uint32_t version, const std::string& cookie, int key) {
  wire::Hello hello;
  hello.set_version(version);
  hello.set_noise((std::to_string(key) + std::string(32, 'k')).substr(0, 32));
  hello.set_cookie(cookie);
  hello.set_padding(std::string(kSmallestHello, ' '));
  std::array<uint8_t, kLargestDatagram> buffer{};
  const size_t size = WriteClear(PacketType::kHello, 0, hello.SerializeAsString(), buffer);
  return {buffer.begin(), buffer.begin() + static_cast<ptrdiff_t>(size)};
}

}  // namespace statecraft
