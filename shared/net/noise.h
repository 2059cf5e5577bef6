#pragma once

// Noise_NX_25519_ChaChaPoly_SHA256:   -> e      <- e, ee, s, es

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace statecraft {

using Key = std::array<uint8_t, 32>;
using Bytes = std::span<const uint8_t>;
inline constexpr size_t kTagBytes = 16;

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
Key Authenticate(const Key& key, Bytes message);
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

/// Encrypts in place. The last kTagBytes of `buffer` are room for the tag.
void Encrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer);
/// Decrypts in place, leaving the message before the tag. False if it is not authentic.
[[nodiscard]] bool Decrypt(const Key& key, uint64_t nonce, Bytes associated,
                           std::span<uint8_t> buffer);

/// What one end knows once the handshake is done.
struct Handshake {
  Key send_key{};
  Key receive_key{};
  Key hash{};
  Key server_key{};
  /// What the other end's message carried.
  std::string payload;
};

/// The client's side.
class NoiseInitiator {
 public:
  NoiseInitiator(std::string_view prologue, const KeyPair& ephemeral,
                 std::string_view payload = {});

  const std::string& message() const { return message_; }

  /// Nothing if `reply` is not authentic; another can then be tried.
  std::optional<Handshake> Finish(std::string_view reply) const;

 private:
  std::string prologue_;
  KeyPair ephemeral_;
  std::string message_;
};

struct NoiseReply {
  std::string message;
  Handshake handshake;
};

/// The server's side. Nothing if `message` is malformed or holds a weak key.
std::optional<NoiseReply> NoiseRespond(std::string_view prologue, const KeyPair& identity,
                                       const KeyPair& ephemeral, std::string_view message,
                                       std::string_view payload);

}  // namespace statecraft
