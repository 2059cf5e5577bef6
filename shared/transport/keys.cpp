#include "shared/transport/keys.h"

#include <sodium.h>

#include <stdexcept>

namespace statecraft {
namespace {

// Every key starts in RandomKey or KeyPair::FromSecret, so calling this there is early enough.
void StartSodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw std::runtime_error("libsodium could not start");
}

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

Key Authenticate(Bytes key, Bytes message) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, message.data(), message.size());
  Key tag{};
  crypto_auth_hmacsha256_final(&state, tag.data());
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

}  // namespace statecraft
