#include "shared/net/noise.h"

#include <sodium.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace statecraft {
namespace {

constexpr std::string_view kProtocolName = "Noise_NX_25519_ChaChaPoly_SHA256";
constexpr size_t kKeyBytes = std::tuple_size_v<Key>;

// Every key starts in RandomKey or KeyPair::FromSecret, so calling this there is early enough.
void StartSodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw std::runtime_error("libsodium could not start");
}

Key ToKey(std::string_view bytes) {
  Key key{};
  std::ranges::copy(AsBytes(bytes).first(kKeyBytes), key.begin());
  return key;
}

std::array<uint8_t, 12> EncodeNonce(uint64_t nonce) {
  std::array<uint8_t, 12> bytes{};
  for (size_t i = 0; i < 8; ++i) bytes[4 + i] = static_cast<uint8_t>(nonce >> (8 * i));
  return bytes;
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

Key RandomKey() {
  StartSodium();
  Key key{};
  randombytes_buf(key.data(), key.size());
  return key;
}

uint32_t RandomWord() {
  StartSodium();
  return randombytes_random();
}

std::string ToHex(const Key& key) {
  std::array<char, 2 * kKeyBytes + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), key.data(), key.size());
}

std::optional<Key> KeyFromHex(std::string_view hex) {
  Key key{};
  if (hex.size() != 2 * kKeyBytes || sodium_hex2bin(key.data(), key.size(), hex.data(), hex.size(),
                                                    nullptr, nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return key;
}

Key HashOf(std::string_view content) {
  Key hash{};
  crypto_hash_sha256(hash.data(), AsBytes(content).data(), content.size());
  return hash;
}

Key Authenticate(const Key& key, Bytes message) {
  Key tag{};
  crypto_auth_hmacsha256(tag.data(), message.data(), message.size(), key.data());
  return tag;
}

std::array<uint8_t, 16> AuthenticateQuickly(const Key& key, Bytes message) {
  std::array<uint8_t, crypto_shorthash_siphashx24_BYTES> tag{};
  crypto_shorthash_siphashx24(tag.data(), message.data(), message.size(), key.data());
  return tag;
}

bool SameSecret(Bytes a, Bytes b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

KeyPair KeyPair::FromSecret(const Key& secret) {
  StartSodium();
  KeyPair pair{.secret = secret};
  crypto_scalarmult_base(pair.published.data(), secret.data());
  return pair;
}

void Encrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  crypto_aead_chacha20poly1305_ietf_encrypt(
      buffer.data(), nullptr, buffer.data(), buffer.size() - kTagBytes, associated.data(),
      associated.size(), nullptr, EncodeNonce(nonce).data(), key.data());
}

bool Decrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  return crypto_aead_chacha20poly1305_ietf_decrypt(
             buffer.data(), nullptr, nullptr, buffer.data(), buffer.size(), associated.data(),
             associated.size(), EncodeNonce(nonce).data(), key.data()) == 0;
}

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
