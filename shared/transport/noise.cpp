#include "shared/transport/noise.h"

#include <sodium.h>

#include <algorithm>
#include <tuple>

#include "shared/transport/cipher.h"

namespace statecraft {
namespace {

constexpr std::string_view kProtocolName = "Noise_NX_25519_ChaChaPoly_SHA256";

Key ToKey(std::string_view bytes) {
  Key key{};
  std::ranges::copy(AsBytes(bytes).first(kKeyBytes), key.begin());
  return key;
}

std::span<uint8_t> Writable(std::string& text) {
  return {reinterpret_cast<uint8_t*>(text.data()), text.size()};
}

// The specification's SymmetricState. In NX each key encrypts one message, so the nonce is 0.
class Transcript {
 public:
  // Starts after the first message, which is the same in the clear at both ends.
  Transcript(std::string_view prologue, std::string_view first_message)
      : hash_(ToKey(kProtocolName)), chain_(hash_) {
    MixHash(AsBytes(prologue));
    MixHash(AsBytes(first_message.substr(0, kKeyBytes)));
    MixHash(AsBytes(first_message.substr(kKeyBytes)));
  }

  void MixHash(Bytes data) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, hash_.data(), hash_.size());
    crypto_hash_sha256_update(&state, data.data(), data.size());
    crypto_hash_sha256_final(&state, hash_.data());
  }

  [[nodiscard]] bool MixAgreement(const Key& secret, const Key& published) {
    Key shared{};
    if (crypto_scalarmult(shared.data(), secret.data(), published.data()) != 0) return false;
    std::tie(chain_, key_) = Derive(shared);
    return true;
  }

  std::string EncryptAndHash(std::string_view plain) {
    std::string sealed = std::string(plain) + std::string(kTagBytes, '\0');
    Encrypt(key_, 0, hash_, Writable(sealed));
    MixHash(AsBytes(sealed));
    return sealed;
  }

  std::optional<std::string> DecryptAndHash(std::string_view sealed) {
    std::string plain(sealed);
    if (!Decrypt(key_, 0, hash_, Writable(plain))) return std::nullopt;
    MixHash(AsBytes(sealed));
    plain.resize(plain.size() - kTagBytes);
    return plain;
  }

  Handshake Split(bool initiator, const Key& server_key, std::string_view payload) const {
    const auto [first, second] = Derive({});
    return {initiator ? first : second, initiator ? second : first, hash_, server_key,
            std::string(payload)};
  }

 private:
  // HKDF with two outputs, which libsodium 1.0.18 lacks.
  std::pair<Key, Key> Derive(Bytes material) const {
    const Key extracted = Authenticate(chain_, material);
    const Key first = Authenticate(extracted, AsBytes("\1"));
    return {first, Authenticate(extracted, AsBytes(std::string(AsText(first)) + '\2'))};
  }

  Key hash_;
  Key chain_;
  Key key_{};
};

}  // namespace

NoiseInitiator::NoiseInitiator(std::string_view prologue, const KeyPair& ephemeral,
                               std::string_view payload)
    : prologue_(prologue), ephemeral_(ephemeral), message_(AsText(ephemeral.published)) {
  message_ += payload;
}

std::optional<Handshake> NoiseInitiator::Finish(std::string_view reply) const {
  constexpr size_t kPayloadAt = 2 * kKeyBytes + kTagBytes;
  if (reply.size() < kPayloadAt + kTagBytes) return std::nullopt;
  Transcript transcript(prologue_, message_);
  const Key their_ephemeral = ToKey(reply);
  transcript.MixHash(their_ephemeral);
  if (!transcript.MixAgreement(ephemeral_.secret, their_ephemeral)) return std::nullopt;
  const auto identity = transcript.DecryptAndHash(reply.substr(kKeyBytes, kKeyBytes + kTagBytes));
  if (!identity || !transcript.MixAgreement(ephemeral_.secret, ToKey(*identity))) {
    return std::nullopt;
  }
  const auto payload = transcript.DecryptAndHash(reply.substr(kPayloadAt));
  if (!payload) return std::nullopt;
  return transcript.Split(true, ToKey(*identity), *payload);
}

std::optional<NoiseReply> NoiseRespond(std::string_view prologue, const KeyPair& identity,
                                       const KeyPair& ephemeral, std::string_view message,
                                       std::string_view payload) {
  if (message.size() < kKeyBytes) return std::nullopt;
  Transcript transcript(prologue, message);
  const Key their_ephemeral = ToKey(message);
  std::string reply(AsText(ephemeral.published));
  transcript.MixHash(ephemeral.published);
  if (!transcript.MixAgreement(ephemeral.secret, their_ephemeral)) return std::nullopt;
  reply += transcript.EncryptAndHash(AsText(identity.published));
  if (!transcript.MixAgreement(identity.secret, their_ephemeral)) return std::nullopt;
  reply += transcript.EncryptAndHash(payload);
  return NoiseReply{std::move(reply),
                    transcript.Split(false, identity.published, message.substr(kKeyBytes))};
}

}  // namespace statecraft
