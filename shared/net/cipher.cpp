#include "shared/net/cipher.h"

#include <sodium.h>

#include <algorithm>

namespace statecraft {
namespace {

using Tag = std::array<uint8_t, kTagBytes>;

void PutLittleEndian(uint64_t value, uint8_t* out) {
  for (size_t i = 0; i < sizeof value; ++i) out[i] = static_cast<uint8_t>(value >> (8 * i));
}

// The cipher for one message. libsodium's own AEAD call gives the same bytes, but makes the tag's
// key and each block of a short message one after another. Asking for four blocks at once has them
// made side by side: 280 ns in place of 380 for 36 bytes, and 300 in place of 530 for 100.
class OneMessage {
 public:
  OneMessage(const Key& key, uint64_t nonce) : key_(key) {
    PutLittleEndian(nonce, &nonce_[4]);
    crypto_stream_chacha20_ietf(stream_.data(), stream_.size(), nonce_.data(), key.data());
  }
  ~OneMessage() { sodium_memzero(stream_.data(), stream_.size()); }
  OneMessage(const OneMessage&) = delete;
  OneMessage& operator=(const OneMessage&) = delete;

  // Turns plain text into cipher text, or back.
  void Flip(std::span<uint8_t> text) const {
    const size_t ready = std::min(text.size(), stream_.size() - kBlockBytes);
    for (size_t i = 0; i < ready; ++i) text[i] ^= stream_[kBlockBytes + i];
    const std::span<uint8_t> rest = text.subspan(ready);
    if (rest.empty()) return;
    crypto_stream_chacha20_ietf_xor_ic(rest.data(), rest.data(), rest.size(), nonce_.data(),
                                       kBlocks, key_.data());
  }

  Tag TagOf(Bytes associated, Bytes cipher_text) const {
    static constexpr Tag kPadding{};
    crypto_onetimeauth_poly1305_state state;
    crypto_onetimeauth_poly1305_init(&state, stream_.data());
    for (const Bytes part : {associated, cipher_text}) {
      crypto_onetimeauth_poly1305_update(&state, part.data(), part.size());
      crypto_onetimeauth_poly1305_update(&state, kPadding.data(), -part.size() % kPadding.size());
    }
    std::array<uint8_t, 16> sizes{};
    PutLittleEndian(associated.size(), sizes.data());
    PutLittleEndian(cipher_text.size(), &sizes[8]);
    crypto_onetimeauth_poly1305_update(&state, sizes.data(), sizes.size());
    Tag tag{};
    crypto_onetimeauth_poly1305_final(&state, tag.data());
    return tag;
  }

 private:
  static constexpr size_t kBlockBytes = 64;
  static constexpr uint32_t kBlocks = 4;

  const Key& key_;
  std::array<uint8_t, crypto_stream_chacha20_ietf_NONCEBYTES> nonce_{};
  // The first block keys the tag.
  std::array<uint8_t, kBlocks * kBlockBytes> stream_;
};

}  // namespace

void Encrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  const std::span<uint8_t> text = buffer.first(buffer.size() - kTagBytes);
  const OneMessage cipher(key, nonce);
  cipher.Flip(text);
  std::ranges::copy(cipher.TagOf(associated, text), buffer.last<kTagBytes>().begin());
}

bool Decrypt(const Key& key, uint64_t nonce, Bytes associated, std::span<uint8_t> buffer) {
  if (buffer.size() < kTagBytes) return false;
  const std::span<uint8_t> text = buffer.first(buffer.size() - kTagBytes);
  const OneMessage cipher(key, nonce);
  if (crypto_verify_16(cipher.TagOf(associated, text).data(), &buffer[text.size()]) != 0)
    return false;
  cipher.Flip(text);
  return true;
}

}  // namespace statecraft
