#include "shared/transport/player_key.h"

#include <sodium.h>

#include <algorithm>

namespace statecraft {
namespace {

std::string Statement(const Key& handshake_hash) {
  return "statecraft join" + std::string(AsText(handshake_hash));
}

}  // namespace

Proof ProvePlayer(const Key& secret, const Key& handshake_hash) {
  Key published{};
  std::array<uint8_t, crypto_sign_SECRETKEYBYTES> signing{};
  std::array<uint8_t, crypto_sign_BYTES> signature{};
  const std::string statement = Statement(handshake_hash);
  crypto_sign_seed_keypair(published.data(), signing.data(), secret.data());
  crypto_sign_detached(signature.data(), nullptr, AsBytes(statement).data(), statement.size(),
                       signing.data());
  return {std::string(AsText(published)), std::string(AsText(signature))};
}

std::optional<std::string> ProvenPlayer(const Proof& proof, const Key& handshake_hash) {
  Key key{};
  if (proof.key.size() != key.size() || proof.signature.size() != crypto_sign_BYTES)
    return std::nullopt;
  std::ranges::copy(AsBytes(proof.key), key.begin());
  const std::string statement = Statement(handshake_hash);
  if (crypto_sign_verify_detached(AsBytes(proof.signature).data(), AsBytes(statement).data(),
                                  statement.size(), key.data()) != 0) {
    return std::nullopt;
  }
  return "key-" + ToHex(key).substr(0, 32);
}

}  // namespace statecraft
