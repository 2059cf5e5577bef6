#pragma once

// Keys, hashes and secrets, from libsodium.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace statecraft {

using Key = std::array<uint8_t, 32>;
inline constexpr size_t kKeyBytes = sizeof(Key);
using Bytes = std::span<const uint8_t>;

inline Bytes AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline std::string_view AsText(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// From the operating system's generator.
Key RandomKey();
uint32_t RandomWord();
inline uint64_t RandomLong() { return uint64_t{RandomWord()} << 32 | RandomWord(); }

std::string ToHex(const Key& key);
std::optional<Key> KeyFromHex(std::string_view hex);

/// SHA-256.
Key HashOf(std::string_view content);
/// HMAC-SHA256.
Key Authenticate(Bytes key, Bytes message);
/// SipHash with 128 bits, under the key's first half: for cookies, of which a flood asks for many.
std::array<uint8_t, 16> AuthenticateQuickly(const Key& key, Bytes message);

/// Compares in constant time.
bool SameSecret(Bytes a, Bytes b);

struct KeyPair {
  Key secret{};
  Key published{};

  static KeyPair FromSecret(const Key& secret);
  static KeyPair Generate() { return FromSecret(RandomKey()); }
};

}  // namespace statecraft
