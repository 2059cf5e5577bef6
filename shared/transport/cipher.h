#pragma once

// ChaCha20-Poly1305 (RFC 8439), with the nonce laid out as Noise has it.

#include "shared/transport/keys.h"

namespace statecraft {

inline constexpr size_t kTagBytes = 16;

/// Encrypts in place. The last kTagBytes of `buffer` are room for the tag.
void Encrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer);
/// Decrypts in place, leaving the message before the tag. False if it is not authentic, and
/// then the buffer may have been wiped.
[[nodiscard]] bool Decrypt(const Key& key, uint64_t nonce, Bytes associated,
                           std::span<uint8_t> buffer);

}  // namespace statecraft
